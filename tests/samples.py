"""Model-written and model-labelled sentences. Each pun is given with its pun word."""

PUNS = {
    "I used to be a banker, but I lost interest.": "interest",
    "The baker quit because she didn't knead the dough.": "knead",
    "The scarecrow won a prize for being outstanding in his field.": "outstanding",
    "The electrician's resignation came as a shock.": "shock",
    "The fisherman opened a shop just for the halibut.": "halibut",
    "Our roofer says the first job is on the house.": "house",
    "The cobbler put his heart and sole into every shoe.": "sole",
    "The gardener was arrested because the evidence was planted.": "planted",
    "The butcher would not bet because the steaks were too high.": "steaks",
    "The calendar maker was fired for taking a day off.": "off",
}
PLAIN = [
    "The meeting starts at noon.",
    "Please send me the report by Friday.",
    "She bought three apples at the market.",
    "The train to Leeds leaves from the second platform.",
    "Water boils at a lower temperature in the mountains.",
    "A good neighbour is better than a distant friend.",
    "He painted the kitchen over the weekend.",
    "The library will be closed for repairs until March.",
    "Slow work makes fine goods.",
    "My sister teaches history at a school in Ohio.",
]
TEXTS = [*PUNS, *PLAIN]
