import json
import textwrap
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from corefio.cli.options import AsJson
from corefio.cli.printing import note, print_table
from corefio.cli.resolver_options import prints_to_stderr

if TYPE_CHECKING:
    from corefio.sdk.runtime.catalogue import ResolverInfo

_TRAINING = {"none": "none", "needed": "needed", "bundled": "a model is bundled"}
_WIDTH = 100


def resolvers(
    names: Annotated[
        list[str] | None, Argument(metavar="NAME", help="Show the settings, presets and features of these.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the resolvers, and what each needs.

    Example: corefio resolvers pairwise
    """
    from corefio.sdk.runtime.catalogue import installed_resolvers, resolver_info

    with prints_to_stderr():
        chosen = list(map(resolver_info, names)) if names else installed_resolvers()
    if as_json:
        print(json.dumps([each.model_dump(mode="json") for each in chosen], indent=2))
        return
    rows = (
        [each.name, _TRAINING[each.training], ", ".join(each.needs) or "words", each.description] for each in chosen
    )
    print_table(["resolver", "training", "needs", "what"], rows, text_columns=4)
    if not names:
        note("All but neural do better with a parse, which --spacy adds. For settings, run: corefio resolvers NAME")
    for each in chosen if names else ():
        _print_details(each)


def _print_details(info: "ResolverInfo") -> None:
    from corefio.sdk.settings import spelled

    if info.models:
        print(f"\nModels of {info.name}, for --model: {', '.join(info.models)}")
    if info.settings:
        print(f"\nSettings of {info.name}, for --set and --grid:")
    for each in info.settings:
        choices = f"One of {', '.join(map(spelled, each.choices))}." if each.choices else ""
        is_free = info.training != "none" and each.name in info.resolving_settings
        text = [each.description, choices, "It can change after training." if is_free else ""]
        _print_entry(f"{each.name}={'VALUE' if each.required else spelled(each.default)}", text)
    if info.presets:
        print("\nPresets:")
    for name, values in info.presets.items():
        _print_entry(f"preset={name}", [f"{key}={spelled(value)}" for key, value in values.items()])
    if info.features:
        print("\nFeatures, by set:")
    for name, members in info.features.items():
        _print_entry(name, members)


def _print_entry(heading: str, parts: list[str]) -> None:
    print(f"  {heading}")
    for line in textwrap.wrap(" ".join(filter(None, parts)), _WIDTH, break_long_words=False, break_on_hyphens=False):
        print(f"      {line}")
