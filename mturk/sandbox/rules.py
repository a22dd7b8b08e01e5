"""What MTurk checks of a request: botocore's own model, then the limits that only its docs give."""

import re
from functools import cache
from typing import Any

from annotations.recruiters.addresses import is_loopback
from mturk import documents

YEAR = 31_536_000
RANGES = {
    "LifetimeInSeconds": (30, YEAR),
    "AssignmentDurationInSeconds": (30, YEAR),
    "AutoApprovalDelayInSeconds": (0, 2_592_000),
    "MaxAssignments": (1, 1_000_000_000),
    "NumberOfAdditionalAssignments": (1, 1_000_000_000),
}
LENGTHS = {
    "Title": (1, 128),
    "Description": (1, 2000),
    "Keywords": (0, 1000),
    "RequesterAnnotation": (0, 255),
    "RequesterFeedback": (0, 1024),
    "Reason": (1, 4096),
    "QualificationRequirements": (0, 10),
    "LocaleValues": (1, 30),
}
CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")


class Fault(Exception):
    """A request that MTurk would refuse."""

    def __init__(self, code: str, message: str, kind: str = "RequestError") -> None:
        super().__init__(message)
        self.code, self.kind = code, kind


@cache
def model() -> Any:
    import botocore.session

    return botocore.session.get_session().get_service_model("mturk")


def check_request(operation: str, params: dict[str, Any]) -> None:
    _check(model().operation_model(operation).input_shape, params)


def check_reply(operation: str, reply: dict[str, Any]) -> None:
    """The sandbox holds itself to the model too, so that a client cannot rely on an invention."""
    _check(model().operation_model(operation).output_shape, reply)


def check_question(question: str) -> str:
    if len(question.encode()) > 65_535 or max(question, default="") > "\uffff":
        raise _invalid("Question is too long or holds four-byte characters")
    try:
        url = documents.read_question(question)
    except ValueError as error:
        raise Fault("XMLParseError", f"There was an error parsing the question: {error}") from None
    if not (url.startswith("https://") or (url.startswith("http://") and is_loopback(url))):
        raise Fault("InvalidParameterValue", "ExternalURL must use https.")
    return url


def _check(shape: Any, value: dict[str, Any]) -> None:
    from botocore.validate import ParamValidator

    report = ParamValidator().validate(value, shape)
    if report.has_errors():
        raise _invalid(report.generate_report())
    _check_limits("", shape, value)


def _check_limits(name: str, shape: Any, value: Any) -> None:
    """botocore's validator skips patterns, enumerations and maxima."""
    limits = shape.metadata
    size = len(value) if isinstance(value, str | list) else value
    low, high = RANGES.get(name) or LENGTHS.get(name) or (0, limits.get("max"))
    if high is not None and not low <= size <= high:
        raise _invalid(f"{name} is outside its limits of {low} to {high}")
    if shape.type_name == "structure":
        for key, member in value.items():
            _check_limits(key, shape.members[key], member)
    elif shape.type_name == "list":
        for member in value:
            _check_limits("", shape.member, member)
    elif shape.type_name == "string" and (
        CONTROL.search(value)
        or value not in limits.get("enum", [value])
        or not re.fullmatch(limits.get("pattern", ".*"), value, re.DOTALL)
    ):
        raise _invalid(f"{value!r} is not valid for {name}")


def _invalid(message: str) -> Fault:
    return Fault("ParameterValidationError", message, kind="ParameterValidationError")
