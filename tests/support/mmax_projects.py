"""Small MMAX projects as other people's tools write them, built without our writer."""

WORDS = "Ida sold her boat . She missed it ."
IN_SETS = [
    'span="word_1" {name}="{first}"',
    'span="word_3" {name}="{first}"',
    'span="word_3..word_4" {name}="{second}"',
    'span="word_6" {name}="{first}"',
    'span="word_8" {name}="{second}"',
]
CHAINS = [["Ida", "her", "She"], ["her boat", "it"]]
SENTENCES = ['span="word_1..word_5"', 'span="word_6..word_9"']


def in_sets(name="coref_class", first="set_1", second="set_2"):
    return [row.format(name=name, first=first, second=second) for row in IN_SETS]


def pointing(name="antecedent"):
    targets = ["empty", "markable_1", "empty", "markable_2", "markable_3"]
    return [f'{row.split()[0]} {name}="{target}"' for row, target in zip(IN_SETS, targets, strict=True)]


def words_file(words=WORDS):
    """Word n is on line n + 1."""
    rows = "".join(f'<word id="word_{number}">{word}</word>\n' for number, word in enumerate(words.split(" "), 1))
    return f"<words>\n{rows}</words>\n"


def level_file(level, rows):
    """Markable n is on line n + 1."""
    rows = (row if row.startswith("id=") else f'id="markable_{number}" {row}' for number, row in enumerate(rows, 1))
    namespace = f' xmlns="www.eml.org/NameSpaces/{level}"' if level else ""
    return f"<markables{namespace}>\n" + "".join(f"<markable {row}/>\n" for row in rows) + "</markables>\n"


def listed(levels):
    rows = (f'<level name="{name}" schemefile="{name}_scheme.xml">$_{name}_level.xml</level>' for name in levels)
    return f"<annotations>{''.join(rows)}</annotations>"


def scheme_file(**types):
    rows = (f'<attribute id="{name}" name="{name}" type="{type}"/>' for name, type in types.items())
    return f"<annotationscheme>{''.join(rows)}</annotationscheme>"


def project(levels, stem="x", *, words=None):
    """By path, the files of one document that lie side by side with their common paths."""
    return {
        "common_paths.xml": f"<common_paths>{listed(levels)}</common_paths>",
        f"{stem}.mmax": f"<mmax_project><words>{stem}_words.xml</words></mmax_project>",
        f"{stem}_words.xml": words or words_file(),
        **{f"{stem}_{name}_level.xml": level_file(name, rows) for name, rows in levels.items()},
    }


def saved(files, folder):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def chain_texts(document):
    chains = sorted(map(document.members, document.chains), key=lambda members: members[0].spans)
    return [[document.text_of(markable) for markable in members] for members in chains]
