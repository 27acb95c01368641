"""Which card an operator runs on."""

import re
from pathlib import Path
from typing import NamedTuple

from asctwin.arch import Card, card_named, default_generation, generations, unmodelled_warning
from asctwin.operator_testing.layout import read_source

_COMMENT = re.compile(r"//.*|/\*(?s:.*?)\*/")
_CONFIG = re.compile(r'"((?:ascend|kirin|mc)[\dx]\w*)"')


class Choice(NamedTuple):
    card: Card
    warning: str | None = None


def choose_card(folder: Path, soc: str | None) -> Choice:
    """With no `soc`, the newest generation that the operator's definition declares."""
    declared = _declared_configs(folder)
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


def _declared_configs(folder: Path) -> list[str]:
    """From the text, since the chip decides which of the host's sources are built."""
    texts = (
        read_source(path) for path in sorted(folder.glob("op_host/**/*.[ch]*")) if path.is_file()
    )
    definitions = (_COMMENT.sub("", text) for text in texts if "AddConfig" in text)
    return list(dict.fromkeys(name for text in definitions for name in _CONFIG.findall(text)))
