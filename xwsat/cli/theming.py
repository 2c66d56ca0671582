"""The options that name theme words, and the rules about them."""

from dataclasses import dataclass, replace

from click import IntRange

from xwsat.cli.bundle import bundle
from xwsat.cli.headings import Heading
from xwsat.cli.lexicon import Lexicon
from xwsat.errors import InputError
from xwsat.puzzle.requirements import Requirements


@dataclass(frozen=True)
class Theming:
    theme: str | None = None  # a file
    min_theme: int | None = None
    symmetric_theme: bool = False

    def requirements(self, lexicon: Lexicon) -> Requirements:
        """The lexicon's requirements, with the theme and its rules."""
        theme = () if self.theme is None else lexicon.read_theme(self.theme)
        rules = lexicon.requirements_sparing(each.word for each in theme)
        if theme:
            rules = replace(rules, theme=(*rules.theme, *theme))
        if (self.min_theme or self.symmetric_theme) and not rules.theme:
            raise InputError("--min-theme and --symmetric-theme need theme words: name a file with --theme")
        return replace(
            rules,
            min_theme=rules.min_theme if self.min_theme is None else self.min_theme,
            symmetric_theme=rules.symmetric_theme or self.symmetric_theme,
        )


_RULES = (
    Heading.THEME.option("--min-theme", type=IntRange(0), metavar="K", help="Place at least K theme words."),
    Heading.THEME.option("--symmetric-theme", is_flag=True, help="Put theme words opposite each other."),
)
THEME_OPTIONS = (
    Heading.THEME.option("--theme", metavar="FILE", help="Theme words, which any slot may take."),
    *_RULES,
)

# For a command that takes the file as an argument: `replace(theming, theme=path)`.
theme_rule_options = bundle("theming", Theming, *_RULES)
