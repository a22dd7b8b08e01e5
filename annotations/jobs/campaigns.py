"""What campaigns would cost: a draft, and a lift in pay."""

from decimal import Decimal
from typing import Any

from annotations.actions.campaigns import planning
from annotations.actions.content import media
from annotations.actions.money import bonus_costs
from annotations.lib.errors import Refused
from annotations.models import Campaign, Collection, Pivot, Stage
from annotations.registry import KINDS

PILOT = 20  # pivots


def plan(
    *, actor: str, collection: int, terms: dict[str, Any], prepare: bool = False, stage: int = 0
) -> dict[str, Any]:
    """Writes nothing, unless asked to prepare the media of the first task."""
    found, owner = Collection.objects.get(pk=collection), Stage.objects.filter(pk=stage).first()
    whole = planning.price(found, terms, owner)
    wanted = KINDS[whole.campaign.kind].media(whole.campaign)
    if prepare and wanted and whole.tasks:
        scenes = wanted.scenes.filter(pk__in=[unit.scene_id for unit in whole.tasks[0][1]])
        for frame in [*wanted.frames] or [""]:
            media.prepare(found, scenes, show=wanted.originals, frame=frame or None, actor=actor)
        whole = planning.price(found, terms, owner)
    units = whole.tasks[0][1] if whole.tasks else []
    shown = {unit.pivot_id for unit in units if unit.scene_id} if wanted else set()
    result = {
        "name": whole.campaign.name,
        "adds": bool(whole.campaign.pk),
        "lines": [line for line in whole.summary() if line not in whole.warnings],
        "warnings": whole.warnings,
        "shortfall": whole.shortfall,
        "tasks": len(whole.tasks),
        "cost": str(whole.cost),
        "fees": str(whole.places * whole.campaign.fee),
        "budget": f"{whole.budget:.2f}",
        "units": units,
        "ready": Pivot.objects.filter(pk__in=shown).exclude(preview="").count() == len(shown),
    }
    if "limit" not in terms and "recollect" not in terms:
        pilot = planning.price(found, terms | {"limit": PILOT}, owner)
        if 0 < len(pilot.tasks) < len(whole.tasks) and not pilot.shortfall:
            result["pilot"] = {"tasks": len(pilot.tasks), "cost": str(pilot.cost), "size": PILOT}
    if whole.shortfall and "pilot" not in result:
        raise Refused(whole.shortfall, field="budget")
    return result


def lift_cost(*, actor: str, campaign: int, hourly: str) -> dict[str, Any]:
    due = bonus_costs.to_lift(Campaign.objects.get(pk=campaign), Decimal(hourly))
    return {"workers": len(due), "cost": str(bonus_costs.total(due)), "hourly": hourly}
