import base64
import hashlib


def policy(*, frame_ancestors: str = "'none'", form_action: str = "'self'", style: str = "") -> str:
    """A Content-Security-Policy that allows nothing from another origin, nor inline but `style`."""
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    return (
        "default-src 'self'; img-src 'self' data: blob:; media-src 'self' blob:; "
        "object-src 'none'; base-uri 'none'; "
        f"form-action {form_action}; frame-ancestors {frame_ancestors}"
    ) + (f"; style-src 'self' 'sha256-{digest}'" if style else "")
