"""The tables that the paper prints, with its rows and columns in its order."""

GAMMA = 2
"""The γ of Tables 2 to 4."""

COUNTS = {0: (310, 190, 0), 1: (225, 104, 171), 2: (141, 55, 304), 3: (73, 26, 401)}
"""Table 1: for each γ, how many of the 500 sets score +1, −1 and 0."""

AXES = {2: ("shape", "noise"), 3: ("size", "dimension"), 4: ("shape", "dimension")}
"""What the rows and the columns of Tables 2 to 4 stand for."""

SUMS = {
    2: [
        [0, 6, 7, 4, 3],
        [20, 17, 16, 9, 8],
        [3, 2, 3, 9, 1],
        [0, -6, -6, -4, -6],
    ],
    3: [
        [4, 5, 0, -2, -1],
        [10, 6, 4, 1, -2],
        [6, 7, 5, 0, 0],
        [13, 8, 3, -1, -1],
        [12, 11, 2, 0, -4],
    ],
    4: [
        [13, 11, 1, -3, -2],
        [10, 13, 17, 14, 16],
        [15, 11, -1, -4, -3],
        [7, 2, -3, -9, -19],
    ],
}
"""Tables 2 to 4: sums of scores."""
