"""What an update did to one notebook, in words."""

from collections import Counter

_CARRIED = {
    "answer": ("{} answer", "{} answers"),
    "own": ("{} cell of your own", "{} cells of your own"),
    "edit": ("{} edited cell", "{} edited cells"),
}
_DONE = {
    "retired": (
        "{} question that you worked on is no longer asked: your work is quoted at the end",
        "{} questions that you worked on are no longer asked: your work is quoted at the end",
    ),
    "changed": (
        "{} question that you answered has changed: see the note above your answer",
        "{} questions that you answered have changed: see the notes above your answers",
    ),
    "quoted": (
        "{} edited cell gave way to the course's version: a note there quotes the edit",
        "{} edited cells gave way to the course's version: notes there quote the edits",
    ),
    "shortened": (
        "{} cell in which you had only cut or moved lines gave way to the course's version",
        "{} cells in which you had only cut or moved lines gave way to the course's version",
    ),
    "restored": ("{} deleted cell is back", "{} deleted cells are back"),
    "rescued": (
        "{} cell of yours needs a definition that is gone: the old one is put above it",
        "{} cells of yours need definitions that are gone: the old ones are put above them",
    ),
    "as text": (
        "{} cell of yours no longer fits the code around it: a note there quotes it",
        "{} cells of yours no longer fit the code around them: notes there quote them",
    ),
    "to mend": (
        "{} cell of yours uses a variable that is gone: the note above it names that",
        "{} cells of yours use variables that are gone: the notes above them name those",
    ),
}


def details(done: Counter[str]) -> list[str]:
    def counted(phrases: dict[str, tuple[str, str]]) -> list[str]:
        return [forms[done[k] > 1].format(done[k]) for k, forms in phrases.items() if done[k]]

    carried = counted(_CARRIED)
    return ["carried over: " + ", ".join(carried)] * bool(carried) + counted(_DONE)
