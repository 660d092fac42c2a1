{# The one script of review.html. Each file uses only those above it. #}
"use strict";
{% include "search.js" %}
{# The site imports this file as a module. #}
{% filter replace("export function", "function") %}{% include "elements.js" %}{% endfilter %}
{% include "review/data.js" %}
{% include "review/dom.js" %}
{% include "review/storage.js" %}
{% include "review/rubric.js" %}
{% include "review/decisions.js" %}
{% include "review/export.js" %}
{% include "review/scope.js" %}
{% include "review/item_dialog.js" %}
{% include "review/queue.js" %}
{% include "review/answers_view.js" %}
{% include "review/flags_view.js" %}
{% include "review/mistakes_view.js" %}
{% include "review/main.js" %}
