# A Chatterscope config. `inputs` is all that it needs; uncomment what else you want.
# Run it from this folder:  chatterscope run config.yaml

inputs:                      # files, folders or globs, in any mix of formats
  - dumps/
#  - path: export.csv
#    columns: {text: body, time: posted}   # only for headers that are not recognised
#    timezone: America/New_York            # for times that name no zone

# languages: [en]            # default: all
bucket: 1 month              # N hours, days, weeks, months or years
# timezone: America/Chicago  # of the study's days and dates; default: UTC

# Early warning: which new words are used alongside these?
# watch: health              # the starter list; or a file; or [virus, outbreak, fever]

# Maps need posts with points.
# areas:
#   - {name: nyc, bbox: [-74.27, 40.49, -73.68, 40.92], grid: 10}   # west, south, east, north
# phrases: [times square, power outage]

# topics:
#   - name: flood
#     area: nyc
#     keywords: [flood*, storm surge]      # whole words; * for any ending
#     # labels: labels.csv                 # id,label; start from the topic's to_label.csv

# communities:
#   - {name: nyc, area: nyc}               # groups of people, by their ties and places
