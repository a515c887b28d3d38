"""Small documents with chains and syntax: `[a Ida/NNP/2/nsubj ] sang/VBD/0/root +././2/punct`."""

from tests.support.bracketed import bracketed


def marked(text, language="en", tags="xpos", **fields):
    """Brackets are as for `bracketed`. A word is a form alone, or FORM/TAG/HEAD/RELATION and then any /FEATS.

    Heads count from 1 in their sentence, which a full stop ends. A word after `+` has no space before it.
    """
    items = [item.split("/") for item in text.split()]
    rows = [[*item, "", "", "", ""] for item in items if item[0][0] not in "[]"]
    fields["space_after"] = [*(not row[0].startswith("+") for row in rows[1:]), True]
    if rows[0][1]:
        heads, start = [], 0
        for word, (form, _, head, *_) in enumerate(rows):
            heads.append(start + int(head) - 1 if head != "0" else -1)
            start = word + 1 if form.removeprefix("+") == "." else start
        columns = {tags: 1, "deprel": 3, "feats": 4}
        fields |= {"head": heads} | {name: [row[place] for row in rows] for name, place in columns.items()}
    return bracketed(" ".join(item[0].removeprefix("+") for item in items), language=language, **fields)
