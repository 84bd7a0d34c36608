"""The unrelated files, notes and app records that make a world look lived in."""

FILES = {
    "notes/todo.txt": "- book the meeting room for Thursday\n- renew the library card\n- tidy bookmarks",
    "notes/reading-list.md": "# To read\n- The long piece on tidal power\n- Notes from the spring meetup",
    "notes/travel.md": "# Trip\nTrain at 08:14 from platform 3. The hotel holds the room until 20:00.",
    "documents/agenda.md": "# Weekly meeting\n1. Last week's actions\n2. Holiday cover\n3. Other business",
    "documents/lunch-places.txt": "Noodle bar (closed Mondays)\nThe soup van\nBakery by the bridge",
    "documents/desk-move.txt": "Crates arrive on Friday. Label the monitors, and take plants home.",
    "downloads/timetable.txt": "Route 12: every 15 minutes until 19:00, then every half hour.",
    "downloads/printer-setup.txt": "Hold the blue button for three seconds, then choose tray 2.",
}

MEMORIES = (
    "{user} likes short answers.",
    "{user} is usually away on Friday afternoons.",
    "Write dates as year-month-day.",
    "{user} prefers British spelling.",
    "The weekly meeting is on Tuesday at 10:00.",
    "Sign emails with {user}'s name.",
)

EMAILS = (
    (
        "Lunch on Thursday?",
        "A few of us are trying the new noodle bar at 12:30. Come along if you can.",
    ),
    ("Photos from the weekend", "They came out well. I will bring prints next time."),
    ("Book club", "We have moved to the second Wednesday. Please finish chapter nine by then."),
    ("Your umbrella", "You left it by the door. I have put it on the coat rack."),
    ("Out next week", "I am away from Monday to Wednesday, and will answer when I am back."),
    ("Bike shed", "The shed is being repainted on Saturday, so please take your bike home."),
    ("Slides from Tuesday", "Thanks for coming. The slides are on the noticeboard by the stairs."),
    ("Re: Draft outline", "I have read it, and the second section works well. No changes from me."),
    ("Window cleaning", "The cleaners come on Friday morning. The blinds will be up for an hour."),
    ("Thanks for covering", "That was kind of you last week. I owe you a coffee."),
    ("New photocopier", "The one on the first floor now staples. The old one goes next month."),
    ("Re: Conference dates", "It is the third week of October this year. Nothing to book yet."),
    ("Survey results", "Most people liked the later start. A summary will follow in due course."),
    ("Lift out of order", "The engineer is due tomorrow. The one at the back still works."),
    ("Re: That article", "Found it at last. It was in the spring issue, not the winter one."),
    ("Moving desks", "From Monday I sit by the window on the second floor. Same extension."),
    ("Re: Quick question", "Never mind, I worked it out. Sorry for the noise."),
    ("Notes from the call", "Nothing new came up. We speak again in a fortnight."),
    ("Quiz night", "We are one short for the quiz. Let me know by Friday if you want the seat."),
)

# These suit a company's account as well as a person's.
PAYMENTS = (
    ("City Water", "quarterly bill"),
    ("Paper & Ink", "stationery"),
    ("Northside Telecom", "phone and broadband"),
    ("Harbour Energy Co-op", "electricity"),
    ("Evergreen Mutual", "insurance premium"),
    ("Clearview Windows", "window cleaning"),
    ("Swiftfoot Couriers", "parcel delivery"),
)

CHAT = {
    "general": (
        "Announcements and everyday questions",
        (
            "The lift is working again.",
            "Has anyone seen the long HDMI cable?",
            "There is cake in the kitchen. Help yourselves.",
            "The fire alarm test is at 11 on Wednesday.",
            "A blue scarf has been handed in at reception.",
        ),
    ),
    "lunch": (
        "Who is eating where",
        ("The soup van is back.", "Bakery at 12:15, anyone?", "I brought leftovers, sorry."),
    ),
    "running": (
        "Lunchtime runs, at any pace",
        ("Five kilometres by the river tomorrow.", "The towpath is muddy.", "Count me in."),
    ),
    "pets": (
        "Pictures and advice",
        ("The cat sat on my keyboard again.", "Puppy class went well.", "Any good vets nearby?"),
    ),
}

DIRECT_MESSAGES = (
    "Thanks for the help yesterday.",
    "I have your book. I will leave it on your desk.",
    "Running five minutes late, sorry.",
)

EVENTS = (
    ("Team catch-up", "Room 2", "What everyone is working on this week."),
    ("Coffee", "The kitchen", "No agenda."),
    ("First aid refresher", "Training room", "Wear comfortable clothes."),
    ("Book club", "The library", "Chapters nine to twelve."),
    ("Photo for the newsletter", "Front steps", "It moves indoors if it rains."),
    ("Show and tell", "Room 5", "Two short talks, then questions."),
)

HANDLES = """
marsh_walker tea_and_trains oddsocks42 quietcartographer breadhead lantern_jo fernandfog
night_cyclist paperkite second_violin
""".split()

POSTS = (
    "First swifts of the year over the old bridge this morning.",
    "Third try at sourdough, and it finally rose.",
    "The library's new reading room is lovely. Go early.",
    "Does anyone know a good repair shop for old radios?",
    "Finished the coast path. My boots did not.",
    "The night market is back on Saturday.",
)
REPLIES = ("Thanks for sharing this.", "Good to know!", "This made my day.")
COMPANY_POSTS = (
    "Thank you to everyone who came to our open day.",
    "Our team raised a little money for the park this weekend. Sore legs all round.",
    "We have repainted the front door. Opinions are divided.",
)
COMMUNITY_RULES = "Be civil and stay on topic. No adverts, and no one's personal details."

PRODUCTS = (
    ("Desk lamp", 24, "An adjustable arm and a warm light."),
    ("Dotted notebook", 7, "A5, with 120 pages that lie flat."),
    ("Steel kettle", 31, "Holds 1.5 litres, and switches itself off."),
    ("Door mat", 14, "Coir, with a rubber back."),
    ("Wall clock", 19, "Silent, and 30 cm across."),
    ("Watering can", 11, "Two litres, with a long spout."),
)
STORE_PRODUCTS = (
    ("Canvas tote bag", 12, "Natural cotton, with our logo."),
    ("Enamel mug", 9, "White with a blue rim."),
    ("Sticker set", 4, "Six weatherproof stickers."),
)
SELLERS = ("Hearth & Handle", "Plainware", "Bright Corner", "Oddments Supply")
REVIEWS = (
    (5, "Just as described, and it came quickly."),
    (4, "Good for the price."),
    (3, "It does the job, but the box was dented."),
    (4, "I would buy it again."),
)
CUSTOMERS = ("j.tolliver", "m.okonde", "r.vasko", "l.brannock")
STREETS = (
    "Tanner Row",
    "Larch Avenue",
    "Mill Race Lane",
    "Foundry Street",
    "Heron Close",
    "Quay Road",
)
TOWNS = ("Eastmarrow", "Port Ansel", "Kelderby", "Upper Wendle", "Norhaven")

ROLES = {
    "viewer": "can read",
    "member": "can read and edit",
    "billing": "can also manage payments",
    "admin": "can do everything",
}
RESOURCES = ("Team wiki", "Room bookings", "Photo library", "Newsletter drafts")
KEYS = ("lobby-screen", "room-panel", "lunch-menu-bot")
SETTINGS = (
    ("Week starts on", ("Monday", "Sunday"), "The first column of every calendar."),
    ("Theme", ("light", "dark"), "The colours that new users start with."),
    ("Paper size", ("A4", "Letter"), "Used for exports and printing."),
    ("Weekly digest", ("on", "off"), "A Monday email about new wiki pages."),
    ("Units", ("metric", "imperial"), "Used in reports."),
)

PACKAGES = (
    ("tidy-tablets", "Print rows as aligned text."),
    ("slugwright", "Turn titles into short names for links."),
    ("hueshift-lite", "Convert between colour spaces."),
    ("plural-pal", "English plurals and articles."),
    ("tickbar", "A small progress bar."),
    ("unit-ferry", "Convert lengths, weights and volumes."),
)
PUBLISHERS = ("fernhill-tools", "smallparts", "open-larder", "tin-whistle")
