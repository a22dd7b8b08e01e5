"""What a colleague may do."""

from annotations.forms.fields import Form, Many, language, one_of
from annotations.models.roles import Role

NO_ACCESS = "none"
ROLES = {**dict(Role.choices), NO_ACCESS: "No access"}


class Access(Form):
    """Give an account its role. A reviewer can be limited to some languages."""

    role = one_of("Role", ROLES, required=True)
    lang = Many(
        "Only these languages",
        "for a reviewer who should see and decide no other work",
        language(),
        most=20,
    )
