"""What all plots share: colours, markers, axes and labels."""

# Okabe and Ito's colours, in an order that alternates dark and light.
COLOURS = [
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#222222",
    "#56b4e9",
    "#d55e00",
]
