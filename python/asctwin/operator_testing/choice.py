"""Which card an operator runs on."""

import re
from pathlib import Path
from typing import NamedTuple

from asctwin.arch import Card, card_named, default_generation, generations, unmodelled_warning
from asctwin.operator_testing.project import Project

_CONFIG = re.compile(r'"((?:ascend|kirin|mc)[\dx]\w*)"')


class Choice(NamedTuple):
    card: Card
    warning: str | None = None


def choose_card(folder: Path, soc: str | None, op: str | None = None) -> Choice:
    """With no `soc`, the newest generation that the operator's definition declares."""
    declared = _declared_configs(Project(folder.resolve()), op)
    cards = [card for name in declared if (card := card_named(name))]
    if soc is None:
        if cards:
            return Choice(
                min(cards, key=lambda c: (generations().index(c.generation), c.part_index))
            )
        warning = unmodelled_warning(declared[0]) if declared else None
        return Choice(Card(default_generation()), warning)
    card = card_named(soc)
    if card is None:
        return Choice(Card(default_generation()), unmodelled_warning(soc))
    if declared and all(other.generation != card.generation for other in cards):
        only = ", ".join(declared)
        return Choice(card, f"the operator declares {only}, but not the {card.generation.product}")
    return Choice(card)


def _declared_configs(project: Project, op: str | None) -> list[str]:
    """From the text, since the chip decides which of the host's sources are built."""
    op_type = project.choose(op) or ""
    files = project.operators[op_type] if len(project.operators) > 1 else project.host_code
    definitions = (text for path in files if "AddConfig" in (text := project.host_code[path]))
    return list(dict.fromkeys(name for text in definitions for name in _CONFIG.findall(text)))
