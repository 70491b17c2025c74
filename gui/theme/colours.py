"""The colours of the light and the dark theme, by the part that each plays."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Colours:
    window: str  # behind the cards
    surface: str  # cards, fields and tables
    stripe: str  # table headings and every other row
    hover: str
    border: str
    outline: str  # of fields and buttons
    text: str
    muted: str
    disabled: str
    accent: str  # text, icons and lines
    accent_fill: str  # behind `on_accent`
    accent_hover: str
    accent_soft: str  # behind selected text
    error: str
    error_soft: str
    advice: str
    advice_soft: str
    success: str
    success_soft: str
    series: tuple[str, ...]  # one for each alternative
    on_accent: str = "#ffffff"

    def of_series(self, index: int) -> str:
        return self.series[index % len(self.series)]


# Okabe and Ito's colour-blind-safe set, continued from Paul Tol's muted one.
_SERIES = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
# No such set is longer than twelve. These are far from those, and from each other, for full colour vision.
_FURTHER = ("#96604f", "#a64dd6", "#5cc93b", "#e8384f", "#f2a68c", "#3a7a1f", "#ff5fd2", "#4a5cff")

LIGHT = Colours(
    window="#f3f5f8",
    surface="#ffffff",
    stripe="#f7f9fb",
    hover="#e9edf3",
    border="#dfe4eb",
    outline="#bcc5d1",
    text="#1b2330",
    muted="#5b6676",
    disabled="#a0a9b6",
    accent="#2563c9",
    accent_fill="#2563c9",
    accent_hover="#1d51a8",
    accent_soft="#e0ebfc",
    error="#b92b27",
    error_soft="#fdeeed",
    advice="#8f5b00",
    advice_soft="#fef6e0",
    success="#17754a",
    success_soft="#e6f5ed",
    series=(*_SERIES, "#332288", "#999933", "#882255", "#44aa99", "#555555", "#ddcc77", *_FURTHER),
)

DARK = Colours(
    window="#15181e",
    surface="#1f232b",
    stripe="#252a33",
    hover="#2f3540",
    border="#323844",
    outline="#4c5565",
    text="#e5e9f0",
    muted="#9da8b8",
    disabled="#636d7c",
    accent="#7db0ff",
    accent_fill="#2f6fdb",
    accent_hover="#4381ea",
    accent_soft="#253a5c",
    error="#ff8f88",
    error_soft="#3b2426",
    advice="#f0c05a",
    advice_soft="#383020",
    success="#62cf9a",
    success_soft="#1d352b",
    series=("#2b8fd0", *_SERIES[1:], "#8f80e8", "#999933", "#c2457f", "#44aa99", "#bbbbbb", "#ddcc77", *_FURTHER),
)
