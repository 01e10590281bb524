// The server does not know the browser's time zone, so the calendar is asked for again in that.

const calendar = document.getElementById("calendar");
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const address = new URL(location);

if (zone && zone !== calendar.dataset.zone && !address.searchParams.has("timezone")) {
  address.searchParams.set("timezone", zone);
  calendar.dataset.live = address;
  calendar.dispatchEvent(new Event("pansa:follow", { bubbles: true }));
}
