// Templates and the page shell.
#include "profiles/report/page.h"

#include "profiles/support/embed.h"

EMBED_FILE(shell_html, "profiles/report/page.html");
EMBED_FILE(shell_css, "profiles/report/page.css");
EMBED_FILE(shell_js, "profiles/report/page.js");
EMBED_FILE(flame_graph_js, "profiles/report/flame_graph.js");
EMBED_FILE(explorer_js, "profiles/report/explorer.js");

void AppendHtml(GString *out, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *html = g_markup_vprintf_escaped(format, arguments);
  va_end(arguments);
  g_string_append(out, html);
}

static const char *FindSlot(const Slot *slots, const char *name) {
  for (const Slot *slot = slots; slot->name != NULL; slot++)
    if (g_str_equal(slot->name, name))
      return slot->value != NULL ? slot->value : "";
  g_error("a built-in template has the slot '%s', which nothing fills", name);
}

void FillSlots(GString *out, const char *html, const Slot *slots) {
  for (const char *open; (open = strstr(html, "{{")) != NULL;) {
    g_string_append_len(out, html, open - html);
    size_t braces = strspn(open, "{");
    g_autofree char *name = g_strndup(open + braces, strcspn(open + braces, "}"));
    if (braces == 2)
      AppendHtml(out, "%s", FindSlot(slots, name));
    else
      g_string_append(out, FindSlot(slots, name));
    html = open + braces + strlen(name);
    html += MIN(strspn(html, "}"), braces);
  }
  g_string_append(out, html);
}

void AppendWarnings(GString *out, const char *title, const GPtrArray *warnings) {
  for (guint i = 0; i < warnings->len; i++)
    AppendHtml(out, "<p class=\"warning\">%s: %s</p>\n", title, (const char *)warnings->pdata[i]);
}

void AppendPage(GString *out, const char *title, const char *body, const char *extra_style) {
  FILL_SLOTS(out, shell_html, {"title", title}, {"style", shell_css}, {"extra_style", extra_style},
             {"body", body}, {"script", shell_js}, {"flame_graph", flame_graph_js},
             {"explorer", explorer_js});
}
