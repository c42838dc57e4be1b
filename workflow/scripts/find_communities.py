from chatterscope.communities.analysis import find_communities
from chatterscope.communities.files import write_communities
from chatterscope.pipeline.job import Job


def main(job: Job) -> None:
    [community] = job.settings.communities
    found = find_communities(job.store if community.area else None, job.settings, community)
    write_communities(job.folder("folder"), found)
    job.asked = ["table.csv"] * community.table
