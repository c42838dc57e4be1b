# Needs the posts with points and a topic's predictions. Makes `hotspots/{topic}/`.

HOTSPOT_MAPS = f"{RESULTS}/hotspots/{{topic}}"
MAPPED_TOPICS = [topic.name for topic in settings.topics if topic.area]
HOTSPOTS = expand(f"{HOTSPOT_MAPS}/summary.json", topic=MAPPED_TOPICS)


rule hotspots:
    input:
        *target("a topic with an `area`", *HOTSPOTS),


MAP_HOTSPOTS = stage(
    "map_hotspots",
    by="topic",
    uses=lambda topic: topic_settings(
        topic, "area keywords hexagon_m band_m windows", "min_accounts"
    )
    | plan.outline(settings.topic(topic)),
    reads=lambda topic: plan.outline_files(settings.area_of(settings.topic(topic))),
    folders=dict(maps=HOTSPOT_MAPS, exact=f"{RESULTS}/hotspots-exact/{{topic}}"),
)


rule map_hotspots:
    input:
        **MAP_HOTSPOTS.inputs(
            shards=lambda topic: shard_files(plan.span(settings.topic(topic))),
            predictions=f"{RELEVANCE}/predictions.parquet",
            summary=f"{RELEVANCE}/summary.json",
        ),
    output:
        summary=f"{HOTSPOT_MAPS}/summary.json",
        hotspots=f"{HOTSPOT_MAPS}/hotspots.geojson",
        gi_star=f"{HOTSPOT_MAPS}/gi_star.geojson",
        similarity=f"{HOTSPOT_MAPS}/similarity.csv",
        receipt=MAP_HOTSPOTS.receipt,
    log:
        MAP_HOTSPOTS.log,
    threads: 1
    resources:
        **budget(2000),
    params:
        command=MAP_HOTSPOTS.command,
    shell:
        RUN_SCRIPT
