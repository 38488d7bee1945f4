import pytest

from nlp.classify.rules import classify_by_rules
from nlp.quotes import confirm_quote
from tests.nlp.classify.cases import case

TEAM = "The Team plan costs $150 per month."
CASES = [
    (TEAM, "Plan | Price in USD per month\nSolo | 40\nTeam | 150", "present"),
    (TEAM, "The Team plan costs 150 per month.", "present"),
    (TEAM, "The Team plan has 150 seats.", "absent"),
    (TEAM, "Plan | Seats\nSolo | 1\nTeam | 150", "absent"),
    (TEAM, "The Team plan costs $149 per month.", "rounded"),
    (TEAM, "The Team plan costs $145 per month.", "rounded"),
    (TEAM, "Team\n$149.99\nper month", "rounded"),
    (TEAM, "The Team plan costs $155 per month.", "absent"),
    (TEAM, "The Team plan costs €149 per month.", "absent"),
    (TEAM, "The Team plan costs $99 per month. The Business plan costs $149 per month.", "absent"),
    (TEAM, "Our branded winter jacket is $149 in the gift shop.", "absent"),
    (TEAM, "The Team plan starts at $149 per month.", "partial"),
    (TEAM, "The Team plan costs $149 per year.", "partial"),
    ("The plan costs $150.", "The plan costs $149.", "rounded"),
    ("It costs $150.", "Our winter jacket is $149 in the gift shop.", "absent"),
    ("A boiler service costs $100.", "A boiler service costs $90.", "rounded"),
    ("A boiler service costs $100.", "Book a boiler service with us today. A new radiator valve costs $99.", "absent"),
    ("The Quillo Slate has a price of $380.", "Quillo Slate\nPrice: $379", "rounded"),
    ("A boiler service costs $100.", "A boiler service costs $111.", "absent"),
    ("Marlow Bank pays 4.3% on savings.", "Savings at Marlow Bank earn 4.25% APY.", "rounded"),
    ("The battery lasts 20 hours.", "The battery lasts 19.5 hours on one charge.", "rounded"),
    ("The battery lasts 20 hours.", "The battery weighs 19.5 grams.", "absent"),
    ("The Team plan costs $348 per year.", "The Team plan costs $29 per month.", "derived"),
    ("The Team plan costs about $350 a year.", "The Team plan costs $29/mo.", "derived"),
    ("The Team plan costs $29 per month.", "The Team plan costs $348 per year.", "derived"),
    ("Dog walking comes to $1,300 a year.", "Dog walking is $25 per week.", "derived"),
    ("The Team plan costs $348.", "The Team plan costs $29 per month.", "absent"),
    ("The Team plan costs $348 per year.", "The Team plan costs $29.", "absent"),
    ("The Team plan costs $348 per year.", "The Team plan costs €29 per month.", "absent"),
    ("The Team plan costs $348 per year.", "The Team plan starts at $29 per month.", "partial"),
    ("For five seats the Team plan costs $60 a month.", "The Team plan is $12 per user per month.", "derived"),
    ("For 5 seats the Team plan costs $720 a year.", "The Team plan is $12 per user per month.", "derived"),
    ("A team of 5 pays Ledgerly $60 a month.", "Ledgerly is $12 per seat per month for any team.", "derived"),
    ("With 5 projects the Team plan costs $60 a month.", "The Team plan is $12 per user per month.", "absent"),
    ("Over 3 years the Team plan costs $1,044.", "The Team plan costs $29 per month.", "derived"),
    ("With the 20% discount the Team plan costs $64.", "The Team plan costs $80.", "derived"),
    ("Roof insurance costs $240–$480 a year.", "Roof insurance costs $20 to $40 a month.", "derived"),
    ("Gutter cleaning costs $120–$260.", "Gutter cleaning costs from $119 to $259.", "rounded"),
    ("Gutter cleaning costs $120–$260.", "Gutter cleaning is $119 for a bungalow and $259 for a villa.", "rounded"),
    ("Gutter cleaning costs $120–$260.", "Gutter cleaning costs $120 to $410.", "partial"),
    ("Gutter cleaning costs $120–$260.", "Gutter cleaning costs $170 to $410.", "absent"),
    ("Gutter cleaning costs $150.", "Window cleaning costs $149.", "absent"),
    ("The interest rate is 15%.", "The interest rate is 15.", "present"),
    ("The warranty lasts 24 months.", "The warranty lasts 2 years.", "derived"),
    ("The warranty lasts 2 years.", "The warranty lasts 24 months.", "derived"),
    ("The warranty lasts 24 months.", "The shop opened 2 years ago.", "absent"),
    ("The warranty lasts 24 months.", "The warranty covers 2 repairs.", "absent"),
    ("For five seats you pay $60 a month.", "Each seat costs $12 a month.", "derived"),
    ("For 10 licences the Team plan costs $120.", "The Team plan costs $12 each.", "derived"),
    ("The Team plan costs $348 for the first year.", "The Team plan costs $29 per month.", "derived"),
    ("Parking costs $3,650 per year.", "Parking is $10 a day.", "derived"),
    (TEAM, "Write to us for a quote.", "absent"),
]


@pytest.mark.parametrize(("sentence", "page", "label"), CASES)
def test_the_rules_label_a_figure_by_what_the_page_says_of_the_same_thing(sentence, page, label):
    figure, answer, pages = case(sentence, page)
    result = classify_by_rules(figure, answer, pages)
    assert result.label == label
    assert label == "absent" or (confirm_quote(result.quote, pages[0]) and result.page_figure in result.quote)


def test_the_best_label_on_any_page_wins_and_names_its_page():
    result = classify_by_rules(*case(TEAM, "The Team plan starts at $149 per month.", "Team plan: $1,800 per year."))
    assert (result.label, result.citation, result.calculation) == ("derived", 1, "1800 / 12")
