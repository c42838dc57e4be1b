"""What the generator plants. The city lies in the open Atlantic, so nobody takes it for real."""

CITY = (-30.12, 30.0, -29.88, 30.2)  # west, south, east, north
FIRST_DAY, END_DAY = "2021-01-01", "2024-01-01"

DISEASE, DISEASE_ONSET = "marlpox", "2023-03-10"
DISEASE_WORDS = "fever cough outbreak virus symptoms rash clinic infection contagious quarantine"

MOVER, MOVER_CHANGE = "cloud", "2022-07-01"  # a weather word until then, a computing word after

LANDMARKS = {
    "lantern square": (-30.012, 30.11),
    "old harbour": (-30.084, 30.05),
    "copper stadium": (-29.916, 30.17),
}

INCIDENT_POINT, INCIDENT_DAYS = (-29.94, 30.05), ("2023-08-10", "2023-08-15")
INCIDENT_WORDS = "smoke flames refinery sirens evacuated firefighters blaze explosion ash burning"
INCIDENT_KEYWORD = "fire"  # also what people say of music that they like

BOT_POINT, BOT_PHRASE = (-30.108, 30.19), "lantern square"

# Each group of friends has a territory and a pastime.
PASTIMES = "rowing chess skating pottery salsa birding climbing choir fencing knitting"

THEMES = {
    "health": "fever cough flu virus symptoms doctor clinic infection vaccine headache nurse sick "
    "illness medicine hospital pharmacy rash outbreak throat contagious nausea quarantine disease",
    "weather": "rain sun wind storm fog snow thunder forecast cold warm sky drizzle breeze frost",
    "computing": "server laptop code software backup data network login update storage app bug",
    "food": "pizza coffee lunch dinner bread soup noodles cake breakfast cheese salad kitchen",
    "music": "album song concert band guitar playlist chorus drums singer lyrics beat remix",
    "sport": "match goal team coach season league score referee striker final keeper tackle",
    "travel": "train bus ticket station ferry traffic platform airport commute delay taxi tram",
    "work": "meeting deadline office boss email project shift salary colleague desk invoice",
    "school": "exam homework teacher lecture essay class library grades campus tutor thesis",
    "home": "garden sofa laundry rent neighbour balcony curtains cleaning cat dog shelves",
}
FUNCTION_WORDS = "the a to and of in is my for on this that with at so it was but just we"
