def policy(*, frame_ancestors: str = "'none'", form_action: str = "'self'") -> str:
    """A Content-Security-Policy that allows no inline code and nothing from another origin."""
    return (
        "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
        f"form-action {form_action}; frame-ancestors {frame_ancestors}"
    )
