import { el, format } from "./dom.js";

function link(url) {
  const host = url.replace(/^https?:\/\/(www\.)?/i, "").split(/[/?#]/)[0];
  return el("a", { href: url, title: url, target: "_blank", rel: "noopener noreferrer", tabindex: "-1" }, `${host} ↗`);
}

// `before` stands to the left of the post, and `extra` among its details.
export function postElement(post, { before, extra } = {}) {
  const text = post.parts.map((part, index) => (index % 2 ? el("mark", {}, part) : part));
  if (!post.parts.join("")) text.push(el("em", { class: "muted" }, gettext("This post has been deleted")));
  const copies = post.copies > 1 && format(gettext("%(count)s copies"), { count: post.copies });
  const details = el(
    "p",
    { class: "post-meta" },
    el("time", { datetime: post.created_at }, post.created_at.slice(0, 16).replace("T", " ")),
    post.author && el("span", {}, post.author),
    post.urls.map(link),
    copies && el("span", { class: "badge" }, copies),
    extra,
  );
  return el("li", { class: "post" }, before, el("div", {}, el("p", { class: "post-text", dir: "auto" }, text), details));
}

export function postList(posts, options = () => ({})) {
  return el("ol", { class: "posts" }, posts.map((post, index) => postElement(post, options(post, index))));
}
