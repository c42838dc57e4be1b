# Needs an area's posts, or tables of visits and ties. Makes `communities/{name}/`.

GROUPS = f"{RESULTS}/communities/{{name}}"
COMMUNITIES = expand(f"{GROUPS}/summary.json", name=[one.name for one in settings.communities])


def community_shards(name):
    community = settings.community(name)
    return shard_files(plan.span(community)) if community.area else []


def community_files(name):
    community = settings.community(name)
    return [*community.files, *plan.outline_files(settings.area_of(community))]


rule communities:
    input:
        *target("`communities`", *COMMUNITIES),


GROUP = stage(
    "find_communities",
    by="name",
    uses=lambda name: plan.one("communities", name)
    | plan.outline(settings.community(name))
    | dict.fromkeys(["stop_words", "min_accounts", "seed"], True),
    reads=community_files,
    folders=dict(folder=GROUPS),
)


rule find_communities:
    input:
        **GROUP.inputs(
            shards=community_shards,
        ),
    output:
        summary=f"{GROUPS}/summary.json",
        members=f"{GROUPS}/members.csv",
        communities=f"{GROUPS}/communities.csv",
        territories=f"{GROUPS}/territories.geojson",
        receipt=GROUP.receipt,
    log:
        GROUP.log,
    threads: 1
    resources:
        **budget(2500, minutes=120),
    params:
        command=GROUP.command,
    shell:
        RUN_SCRIPT
