"""The words that tell a count from a name, a label or a pronoun."""

from nlp.words import FUNCTION_WORDS, word_set

ABBREVIATED_LABELS = word_set("no fig vol p pp v ch sec art")
ALSO_NOUNS = word_set("plan week day year page game model item question option rule part type group form number no")
"""Labels that may instead end a phrase: "each year 40 schools close"."""
LABELS = ABBREVIATED_LABELS | ALSO_NOUNS
LABELS |= word_set("""
    step steps stage stages phase phases version chapter chapters section sections article clause paragraph figure
    table level levels tier grade grades class category room suite floor route season episode gen generation series
    round volume issue zone schedule title appendix top division apt apartment
""")
NUMBERED_BRANDS = word_set("microsoft office dynamics windows fortune forbes android pixel galaxy")
STOCK_INDICES = word_set("s&p ftse nikkei nasdaq russell stoxx dax cac asx tsx csi nifty ibex")
WEEKDAYS = word_set("monday tuesday wednesday thursday friday saturday sunday")

OPENERS = word_set("""
    get add use take save earn buy pay allow expect need choose try wait spend give make keep bake cook mix cut set
    run walk drink eat aim plan budget include leave hold apply repeat store boil place stir whisk pour combine
    includes offers supports provides features has holds weighs lasts takes costs covers allows requires needs
    contains gives delivers serves seats fits sleeps measures uses adds earns gets scores ranks age ages size sizes
    max maximum min minimum total average today free first last next limit rating score index population capacity
    weight height width length users projects price cost rate count
""")
"""Words that are capitalised only because they open a sentence."""

VERBS = word_set("""
    is was has costs offers provides includes features supports comes starts runs uses delivers gives makes takes
    brings boasts remains stands sells retails goes gets adds lets allows requires works looks feels sounds seems
    lasts weighs keeps packs combines excels improves lacks needs means fits sits ranks beats wins shines represents
    shows says focuses tracks handles performs continues ships charges rises falls
""")
NOT_NOUNS = FUNCTION_WORDS | VERBS | word_set("series news today separately")
HYPHENED_TO_AMOUNTS = word_set("sub under over mid minus to plus of for foot magnitude")
SCALES_OF_MEASURE = word_set("ph spf bmi fico gpa iq")
BEFORE_AMOUNTS = word_set("over about around nearly than approximately roughly")
TIME_MEASURES = word_set("second minute hour day week month year decade century")

BEFORE_ARTICLES = word_set("in into on at from by as if or vs until when where while")
"""After these, "one" is seldom a count: "all in one place"."""
BEFORE_ONE_OF_A_COUNT = word_set("least exactly")
POINTING_BACK = word_set("the this that no any each every which another some either little new good best right loved")
VAGUE = word_set("""
    example way thing reason option approach advantage benefit downside drawback side hand time place part source last
    final major key common important notable popular potential possible big main go
""")
"""After "one", these make it an article: "one reason is…"."""
IDIOMS = word_set("way factor time click stop size sided tap touch handed dimensional party liner shot step")
