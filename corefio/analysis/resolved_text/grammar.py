"""How a name is fitted into the place of a pronoun, where nothing is known of the language."""

from collections.abc import Mapping

from corefio.analysis.resolved_text.naming import Name
from corefio.sdk import Form, Mention, Syntax


class Grammar:
    """Replaces third-person personal pronouns, since any other would need an ending changed."""

    def __init__(self, syntax: Syntax) -> None:
        self.syntax = syntax

    def replaces(self, name: Name, pronoun: Mention) -> bool:
        return pronoun.person == 3 and pronoun.form == Form.PERSONAL_PRONOUN

    def inflected(self, forms: list[str], name: Name, pronoun: Mention) -> list[str]:
        """`forms`, which are the name's words, as they read in the pronoun's place."""
        return forms

    def other_changes(self, name: Name, pronoun: Mention) -> Mapping[int, str]:
        """New forms for the words that agree with the pronoun or lean on it."""
        return {}
