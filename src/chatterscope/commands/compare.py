import json
from argparse import Namespace

from chatterscope.hotspots.similarity import RELIABLE, compare_in_degrees, verdict
from chatterscope.space.geojson import read_polygons


def main(options: Namespace) -> None:
    scores = compare_in_degrees(read_polygons(options.truth)[0], read_polygons(options.other)[0])
    if options.json:
        print(json.dumps(scores))
    elif not verdict(scores):
        print("Both maps are empty, so there is nothing to compare.")
    else:
        for name, score in scores.items():
            print(f"{name:<14} {score:.3f}")
        print(f"The second map is {verdict(scores)}: the bar is giz_symmetric ≥ {RELIABLE}.")
