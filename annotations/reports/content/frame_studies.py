"""A frame study describes a few scenes four times, which would tilt a corpus towards frames."""

from django.db.models import Q

from annotations.models import Collection


def left_out(collection: Collection) -> Q:
    """A filter that keeps every other sentence."""
    studies = [campaign for campaign in collection.campaigns.all() if campaign.is_frame_study]
    return ~Q(answer__assignment__campaign__in=studies) if studies else Q()
