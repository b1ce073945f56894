"""Putting an answer into a birder's words, alike on the page and on the command line."""

from recognition.identify import Json


def group_in_words(report: Json) -> str:
    """Such as “Downy/Hairy Woodpecker”, “An Empidonax flycatcher” or “One of the Woodpeckers”."""
    rank, name = report["group"]["rank"], str(report["group"]["name"])
    if rank == "pair":
        return name
    if rank == "family":
        return f"One of the {name}"
    nouns = {
        result["common_name"].split()[-1].lower()
        for result in report["results"]
        if result["scientific_name"].startswith(f"{name} ")
    }
    article = "An" if name.startswith(tuple("AEIOU")) else "A"
    return f"{article} {name} {nouns.pop() if len(nouns) == 1 else 'species'}"
