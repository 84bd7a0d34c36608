"""The unrelated files, notes, mail and payments that make a world look lived in."""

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
    ("Quiz night", "We are one short for the quiz. Let me know by Friday if you want the seat."),
)

PAYMENTS = (
    ("Corner Grocer", "card payment"),
    ("City Water", "quarterly bill"),
    ("Paper & Ink", "stationery"),
    ("Metro Transit", "monthly pass"),
    ("Northside Telecom", "phone and broadband"),
)
