// Suggests the browser's time zone: every deadline would be hours out if UTC stayed by oversight.
const field = document.querySelector("select[name$=time_zone]");
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
// A browser that hides its zone says UTC.
if (zone !== "UTC" && [...field.options].some((one) => one.value === zone)) field.value = zone;
