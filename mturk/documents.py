"""The XML that MTurk takes as a question and gives back as an answer."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element, SubElement, tostring

from defusedxml.ElementTree import ParseError, fromstring

SCHEMAS = "http://mechanicalturk.amazonaws.com/AWSMechanicalTurkDataSchemas/"
QUESTION = SCHEMAS + "2006-07-14/ExternalQuestion.xsd"
ANSWERS = SCHEMAS + "2005-10-01/QuestionFormAnswers.xsd"


def write_question(url: str) -> str:
    root = Element("ExternalQuestion", xmlns=QUESTION)
    SubElement(root, "ExternalURL").text = url
    SubElement(root, "FrameHeight").text = "0"  # Fill the worker's window.
    # ASCII with character references: MTurk refuses four-byte UTF-8.
    return tostring(root, encoding="us-ascii").decode()


def read_question(document: str) -> str:
    """The address that an ExternalQuestion frames. Raises ValueError for anything else."""
    try:
        root = fromstring(document)
    except ParseError as error:
        raise ValueError(str(error)) from error
    expected = [
        f"{{{QUESTION}}}{tag}" for tag in ("ExternalQuestion", "ExternalURL", "FrameHeight")
    ]
    if [element.tag for element in root.iter()] != expected:
        raise ValueError("expected an ExternalQuestion with ExternalURL and FrameHeight")
    return root[0].text or ""


def write_answers(fields: Mapping[str, str]) -> str:
    root = Element("QuestionFormAnswers", xmlns=ANSWERS)
    for name, text in fields.items():
        answer = SubElement(root, "Answer")
        SubElement(answer, "QuestionIdentifier").text = name
        SubElement(answer, "FreeText").text = text
    return tostring(root, encoding="ASCII", xml_declaration=True).decode()


def read_answers(document: str) -> dict[str, str]:
    """Field names and values. A worker can post anything, so a broken document has no fields."""
    try:
        root = fromstring(document)
    except (ParseError, ValueError):
        return {}
    return {
        answer.findtext("{*}QuestionIdentifier", ""): answer.findtext("{*}FreeText", "")
        for answer in root.iterfind("{*}Answer")
    }
