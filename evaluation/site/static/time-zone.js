// Suggests the browser's time zone: every deadline would be hours out if UTC stayed by oversight.
const field = document.querySelector("select[name$=time_zone]");
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if ([...field.options].some((option) => option.value === zone)) field.value = zone;
