<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  {% set site = url_for("reading.for_you", _external=true) %}
  <id>{{ site }}#picks-{{ visit.account.number }}</id>
  <title>Trendweave for {{ visit.account.name }}</title>
  <link href="{{ site }}"/>
  <link rel="self" href="{{ request.base_url }}"/>
  <updated>{{ at | iso }}</updated>
  {% for card in cards %}
  {% set article = card.article %}
  <entry>
    <id>{{ site }}#story-{{ article.key | spelled_key }}</id>
    <title>{{ card.headline }}</title>
    <link href="{{ article.url }}"/>
    <author><name>{{ article.outlet }}</name></author>
    <published>{{ article.published_at | iso }}</published>
    <updated>{{ article.published_at | iso }}</updated>
    <summary>{{ article.summary ~ " — " if article.summary }}{{ card.why.reasons | join(" · ") }}</summary>
  </entry>
  {% endfor %}
</feed>
