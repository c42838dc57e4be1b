import numpy as np

from chatterscope.communities.barriers import Barriers
from chatterscope.communities.files import write_communities
from chatterscope.communities.from_posts import read_posters
from chatterscope.communities.from_tables import read_people, read_truth
from chatterscope.communities.graph import Geometry
from chatterscope.communities.portraits import distinctive_words, territories
from chatterscope.communities.study import TABLE, Method, study, table
from chatterscope.pipeline.job import Job, run
from chatterscope.tables.export import write_rows


def main(job: Job) -> None:
    settings, folder = job.settings | job.settings["community"], job.folder("communities")
    seed, posts = settings["seed"], None
    if settings["visits"]:
        people = read_people(settings["visits"], settings["ties"])
    else:
        where = settings["area"], settings["start"], settings["end"]
        people, posts, poster = read_posters(job.inputs("posts"), *where, seed)
    truth = read_truth(settings["truth"], people.names) if settings["truth"] else None
    files = settings["regions"], settings["passages"]
    barriers = Barriers.read(*files, people.projection) if settings["regions"] else None
    geometry = Geometry(settings["distance"], settings["symmetriser"], settings["norm"], barriers)
    community, scores = study(people, geometry, Method.of(settings), truth, seed)

    shown = int((np.bincount(community) >= settings["min_size"]).sum())
    limits = community, shown, settings["min_accounts"]
    words: list[list[str]] = [[]] * shown
    if posts is not None:
        words = distinctive_words(posts, poster, *limits, settings["stop_words"])
    write_communities(folder, people, community, territories(people, *limits), words, scores)
    if settings["table"] and truth is not None:
        rows = table(people, geometry, Method.of(settings), truth, seed)
        write_rows(folder / "table.csv", TABLE, rows)


run(main)
