# Needs an area's posts, or tables of visits and ties. Makes `communities/{name}/`.

COMMUNITIES = [f"{RESULTS}/communities/{community.name}" for community in settings.communities]


def community_posts(wildcards):
    community = settings.community(wildcards.name)
    return month_files(community, settings.area(community.area)) if community.area else []


rule communities:
    input:
        needs("`communities`", COMMUNITIES),


rule find_communities:
    input:
        posts=community_posts,
    output:
        communities=directory(f"{RESULTS}/communities/{{name}}"),
    log:
        f"{LOGS}/find_communities/{{name}}.log",
    threads: 1
    resources:
        **budget(2000, 3),
    params:
        **script(
            "find_communities",
            community=lambda wildcards: plan.community(wildcards.name),
            stop_words=plan.stop_words,
            min_accounts=settings.min_accounts,
            seed=settings.seed,
        ),
    shell:
        RUN_SCRIPT
