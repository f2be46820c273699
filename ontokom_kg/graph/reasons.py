"""Why a suggestion is not in force. A reason is stored as a term of our ontology, and put in words only to be shown."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple


class Reason(StrEnum):
    # A rule forbids it.
    NOT_A_CONCEPT = "NotAConcept"
    DEPRECATED = "Deprecated"
    STUB = "Stub"
    ONLY_PROPOSED = "OnlyProposed"
    MIXED_MODELS = "MixedModels"
    NO_SHARED_SCHEME = "NoSharedScheme"
    ALREADY_THERE = "AlreadyThere"
    CYCLE = "Cycle"
    RELATED = "Related"
    DISJOINT = "Disjoint"
    HAS_PARENT = "HasParent"
    NOT_OUR_TERM = "NotOurTerm"
    IN_USE = "InUse"
    ITSELF = "Itself"
    MERGED = "Merged"
    UNPLACED = "Unplaced"
    NOT_UNDER = "NotUnder"
    DEFINED = "Defined"
    IN_LINE = "InLine"
    BEFORE_APPLY = "BeforeApply"
    BREAKS_SHAPE = "BreaksShape"
    # Only a reviewer may accept it.
    NOT_ROUTINE = "NotRoutine"
    ROOT = "Root"
    DUPLICATE = "Duplicate"
    CUSTOM_PROPERTY = "CustomProperty"
    OVERRULED = "Overruled"
    UNPROVEN = "Unproven"
    # It was in force once.
    IMPLIED = "Implied"
    DELETED = "Deleted"
    OVERTAKEN = "Overtaken"
    UNSTATED = "Unstated"


WORDS = {
    Reason.NOT_A_CONCEPT: "{about} is not a concept of the vocabulary",
    Reason.DEPRECATED: "{about} is deprecated",
    Reason.STUB: "{about} is a stub",
    Reason.ONLY_PROPOSED: "{about} is only proposed",
    Reason.MIXED_MODELS: "one is a class and the other a SKOS concept",
    Reason.NO_SHARED_SCHEME: "they share no concept scheme",
    Reason.ALREADY_THERE: "the vocabulary already has this link",
    Reason.CYCLE: "it would make a cycle: {about} lies under it",
    Reason.RELATED: "{about} are related, and SKOS forbids one to lie under the other",
    Reason.DISJOINT: "a class would be both {about}, which are disjoint",
    Reason.HAS_PARENT: "it has a parent",
    Reason.NOT_OUR_TERM: "{about} is the vocabulary's own, and no term of ours",
    Reason.IN_USE: "your own links use {about}",
    Reason.ITSELF: "both are the same concept",
    Reason.MERGED: "{about} is merged into another concept",
    Reason.UNPLACED: "{about} has no place yet. Place it first, or merge the other way round",
    Reason.NOT_UNDER: "it does not lie directly under {about}",
    Reason.DEFINED: "the link between {about} follows from other axioms, which only your editor can change",
    Reason.IN_LINE: "one of {about} lies under the other, and SKOS forbids those to be related",
    Reason.BEFORE_APPLY: "it depends on a move or a merge, so run `ontokom apply` first",
    Reason.NOT_ROUTINE: "only a reviewer accepts such a change",
    Reason.BREAKS_SHAPE: "it would break the shape {detail}",
    Reason.ROOT: "it is a root with children",
    Reason.DUPLICATE: "it may be {about} again",
    Reason.CUSTOM_PROPERTY: "it has the property {about}",
    Reason.OVERRULED: "an earlier link was taken back",
    Reason.UNPROVEN: "too few suggestions like it have been judged to show the precision",
    Reason.IMPLIED: "other links imply it",
    Reason.DELETED: "its link was deleted by hand",
    Reason.OVERTAKEN: "the vocabulary has since placed it in another way",
    Reason.UNSTATED: "{detail}",
}


class Because(NamedTuple):
    reason: Reason
    about: tuple[str, ...] = ()  # the resources that it concerns, sorted
    detail: str = ""  # only ever shown

    def words(self, label: Callable[[str], str]) -> str:
        about = " and ".join(f'"{label(iri)}"' for iri in self.about)
        return WORDS[self.reason].format(about=about, detail=self.detail)


def because(reason: Reason, *about: str) -> Because:
    return Because(reason, tuple(sorted(about)))
