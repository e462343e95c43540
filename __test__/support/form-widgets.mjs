// A page for each kind of form widget. Its script hands each new value to `take`, which a deaf page's drops.

const HIDDEN = "position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0 0 0 0)";
const POPUP = "position:absolute;top:70px;left:8px;z-index:1;background:white;border:1px solid";
const SAVE = `<button onclick="said.textContent = 'Saved ' + kept">Save</button>`;

export const pageOf = (html, hears) => `<meta charset="utf-8"><script>let kept = "";
  const take = (value) => ${hears} && ((kept = value), true);
  const list = (names, role = "option") => names.map((name) => '<div role="' + role + '">' + name + "</div>").join("");
  </script>${html}<p>${SAVE}</p><p id="said"></p>`;

/** A calendar with no roles, whose arrows only their markup names. It calls `picked` with an ISO date. */
const CALENDAR = `<div id="popup" hidden style="${POPUP};width:230px"></div><script>
  let month = new Date(2025, 10, 1);
  const turn = (by) => { month.setMonth(month.getMonth() + by); draw() };
  function draw() {
    const cells = Array.from({ length: 42 }, (_, at) => new Date(month.getFullYear(), month.getMonth(), at + 1 - month.getDay()));
    const arrow = (name, by) => '<button class="' + name + '" onclick="turn(' + by + ')" style="width:20px;height:20px"></button>';
    popup.innerHTML = "<div>" + arrow("prev", -12) + arrow("prev", -1) + month.toLocaleString("en", { month: "short", year: "numeric" }) +
      arrow("next", 1) + arrow("next", 12) + "</div><div>" + cells.map((day) => '<span style="display:inline-block;width:32px" onclick="' +
      "popup.hidden = true; picked('" + day.toLocaleDateString("sv") + "')" + '">' + day.getDate() + "</span>").join("") + "</div>";
    popup.hidden = false;
  }</script>`;

/**
 * `steps` work the widget, after which the page has `saved` this. On a deaf page the one at `deafAt`, or the first, must
 * fail. A variant has the proof of another kind here, and so needs no deaf page.
 */
export const kinds = {
  text: {
    html: `<label>Code <input oninput="take(value.toUpperCase().trim()); value = kept" maxlength="4"></label>`,
    steps: ['Enter "ab-123" in the Code field'],
    saved: "AB-1",
    call: "textField.fill",
  },
  "kept-on-leaving": {
    html: `<label>Amount <input onblur="take(Number(value).toFixed(2)); value = kept"></label>`,
    steps: ["Set Amount to 12"],
    saved: "12.00",
    call: "textField.fill",
  },
  masked: {
    html: `<label>Phone <input id="phone"></label><script>
      const show = () => (phone.value = kept.replace(/^(...)(?=.)/, "($1) "));
      phone.oninput = show;
      phone.onkeydown = (event) => { if (/^\\d$/.test(event.key)) { event.preventDefault(); take(kept + event.key); show() } }</script>`,
    steps: ['Enter "555 0199" in the Phone field', 'The Phone field has the value "(555) 0199"'],
    saved: "5550199",
    call: "textField.type",
  },
  "self-clearing": {
    html: `<label>Barcode <input oninput="if (take(value)) scanned.textContent = 'Scanned ' + kept; value = ''"></label><p id="scanned"></p>`,
    steps: ['Enter "4006381" in the Barcode field'],
    saved: "4006381",
    call: "textField.fill",
  },
  select: {
    html: `<label>Size <select onchange="take(value); value = kept"><option></option><option>Small<option>Large</select></label>`,
    steps: ['Enter "Large" in Size', 'The Size dropdown shows "Large"'],
    saved: "Large",
    call: "choiceField.choose",
  },
  tags: {
    html: `<label for="field">Tags</label><div style="display:flex;flex-wrap:wrap;border:1px solid" onclick="popup.hidden = false">
      <span id="chips" style="display:contents"></span><input id="field" role="combobox" readonly style="opacity:0"></div>
      <div id="popup" role="listbox" hidden style="${POPUP};width:300px;height:200px"></div><script>
      popup.innerHTML = list(["Bulky", "Fragile", "Urgent"]);
      popup.onclick = ({ target }) => take([...kept, target.textContent]) && (chips.innerHTML = list(kept, "none"));
      onkeydown = ({ key }) => key === "Escape" && (popup.hidden = true)</script>`,
    steps: ['Select "Fragile" from Tags', 'Choose "Urgent" for Tags', 'The Tags dropdown shows "Fragile"'],
    saved: "Fragile,Urgent",
    call: "choiceField.choose",
  },
  "list-with-a-button": {
    isVariant: true,
    html: `<span id="name">Status</span><button role="combobox" aria-labelledby="name" onclick="popup.hidden = false">Any</button>
      <div id="popup" hidden style="${POPUP}"><div role="option" onclick="ariaSelected = take('Paid')">Paid</div>
      <button onclick="popup.hidden = true">Apply</button></div>`,
    steps: ['Select "Paid" from the Status dropdown', 'Click "Apply"'],
    saved: "Paid",
    call: "choiceField.tick",
  },
  "long-list": {
    isVariant: true,
    html: `<span id="name">Floor</span><div id="box" role="combobox" aria-labelledby="name" tabindex="0">None</div>
      <div id="popup" hidden style="${POPUP};height:100px;width:200px;overflow:auto"><div id="rows" style="height:1000px;box-sizing:border-box;line-height:20px"></div></div><script>
      const draw = () => {
        const first = Math.floor(popup.scrollTop / 20);
        rows.style.paddingTop = first * 20 + "px";
        rows.innerHTML = list([0, 1, 2, 3, 4, 5].map((at) => "Floor " + (first + at)), "none");
      };
      box.onclick = () => { popup.hidden = false; draw() };
      popup.onscroll = draw;
      rows.onclick = ({ target }) => { if (take(target.textContent)) box.textContent = kept; popup.hidden = true }</script>`,
    steps: ['Set Floor to "Floor 31"'],
    saved: "Floor 31",
    call: "choiceField.choose",
  },
  autocomplete: {
    html: `<label>City <input id="city" role="combobox"></label><div id="popup" role="listbox" hidden style="${POPUP}"></div><script>
      city.oninput = async () => {
        const all = await (await fetch("/api/cities")).json();
        popup.innerHTML = list(all.filter((name) => name.startsWith(city.value)));
        popup.hidden = document.activeElement !== city;
      };
      popup.onmousedown = ({ target }) => { if (take(target.textContent)) city.value = kept; popup.hidden = true; return false };
      city.onblur = () => { city.value = kept; popup.hidden = true }</script>`,
    steps: ['Set City to "Oslo"'],
    saved: "Oslo",
    call: "choiceField.choose",
  },
  suggestion: {
    html: `<label>City <input id="city" oninput="popup.hidden = false"></label>
      <div id="popup" hidden style="${POPUP}" onclick="if (take(event.target.innerText)) city.value = kept; hidden = true">
      <div>Osaka</div><div>Oslo</div></div>`,
    steps: ['Type "Os" in the City field', 'Pick "Oslo" from the suggestions'],
    deafAt: 1,
    saved: "Oslo",
    call: "choiceField.accept",
  },
  "search-in-the-list": {
    html: `<span id="name">City</span><div id="box" role="combobox" aria-labelledby="name" onclick="popup.hidden = false">Any</div>
      <div id="popup" hidden style="${POPUP}"><input oninput="take(value) ? (rows.innerHTML = '<div role=option>Oslo</div>') : (value = '')">
      <div id="rows" onclick="box.textContent = kept = innerText; popup.hidden = true"></div></div>`,
    steps: ['Type "Os" in the City field', 'Pick "Oslo" from the suggestions'],
    saved: "Oslo",
    call: "choiceField.search",
  },
  "toggle-buttons": {
    isVariant: true,
    html: `<div role="group" aria-label="Side" onclick="event.target.ariaPressed = take(event.target.innerText)">
      <button aria-pressed="false">Left</button><button aria-pressed="false">Right</button></div>`,
    steps: ['Choose "Right" for Side'],
    saved: "Right",
    call: "choiceField.choose",
  },
  radios: {
    html: `<fieldset onclick="return event.target.value ? take(event.target.value) : true"><legend>Speed</legend>
      <label><input type="radio" name="s" value="Slow" hidden> Slow</label>
      <label><input type="radio" name="s" value="Fast" hidden> Fast</label></fieldset>`,
    steps: ['Set Speed to "Fast"', 'The Speed field has the value "Fast"'],
    saved: "Fast",
    call: "choiceField.choose",
  },
  "bare-radios": {
    isVariant: true,
    html: `<div><p>Speed</p><div onclick="return event.target.value ? take(event.target.value) : true">
      <label><input type="radio" name="s" value="Slow"> Slow</label><label><input type="radio" name="s" value="Fast"> Fast</label></div></div>`,
    steps: ['Choose "Fast" for Speed'],
    saved: "Fast",
    call: "choiceField.choose",
  },
  "bare-dropdown": {
    isVariant: true,
    html: `<div><p>Size</p><div id="box" class="size" style="cursor:pointer;border:1px solid" onclick="popup.hidden = false">Any</div></div>
      <div id="popup" hidden style="${POPUP}" onclick="if (take(event.target.innerText)) box.textContent = kept; hidden = true">
      <div>Small</div><div>Large</div></div>`,
    steps: ['Set Size to "Large"', 'The Size dropdown shows "Large"'],
    saved: "Large",
    call: "choiceField.choose",
  },
  checkbox: {
    html: `<div><input id="gift" type="checkbox" hidden onclick="return take(checked)"><label for="gift">Gift wrap</label></div>`,
    steps: ['Tick "Gift wrap"'],
    saved: "true",
    call: "toggleField.set",
  },
  switch: {
    html: `<label><input type="checkbox" role="switch" style="${HIDDEN}" onclick="return take(checked)"><span>Alerts</span></label>`,
    steps: ['Turn on "Alerts"', '"Alerts" is checked'],
    saved: "true",
    call: "toggleField.set",
  },
  slider: {
    html: `<div role="slider" aria-label="Volume" tabindex="0" aria-valuenow="10" aria-valuemax="50" style="width:20px;height:20px;background:gray"
      onkeydown="take(+ariaValueNow + ({ ArrowRight: 5, ArrowLeft: -5 }[event.key] ?? 0)) && (ariaValueNow = kept)"></div>`,
    steps: ["Choose 30 for Volume", 'The Volume slider has the value "30"'],
    saved: "30",
    call: "sliderField.set",
  },
  "dragged-slider": {
    isVariant: true,
    html: `<div style="width:500px" onpointermove="event.buttons && take(Math.round((event.x - 8) / 10)) && (thumb.ariaValueNow = kept)">
      <div id="thumb" role="slider" aria-label="Zoom" aria-valuenow="0" style="width:20px;height:20px;background:gray"></div></div>`,
    steps: ["Set Zoom to 35"],
    saved: "35",
    call: "sliderField.drag",
  },
  "native-date": {
    html: `<label>Due <input type="date" oninput="take(value); value = kept"></label>`,
    steps: ['Set Due to "15 March 2027"', 'The Due field shows "March 15, 2027"'],
    saved: "2027-03-15",
    call: "dateField.type",
  },
  "typed-date": {
    html: `<label>Due <input placeholder="DD.MM.YYYY" onchange="/^..\\...\\.....$/.test(value) && take(value); value = kept"></label>`,
    steps: ['Enter "2027-03-04" in the Due field', 'The Due field shows "4 March 2027"'],
    saved: "04.03.2027",
    call: "dateField.type",
  },
  "segmented-date": {
    html: `<div id="due" role="group" aria-label="Due">${["day", "month", "year"]
      .map((unit) => `<span role="spinbutton" tabindex="0" aria-label="${unit}">--</span>`)
      .join("/")}</div><script>
      due.onkeydown = ({ key, target }) => {
        if (/^\\d$/.test(key) && take(kept + key)) target.ariaValueNow = target.textContent = target.textContent.replace("--", "") + key;
      }</script>`,
    steps: ['Set Due to "4 March 2027"', 'The Due field shows "04/03/2027"'],
    saved: "04032027",
    call: "dateField.type",
  },
  time: {
    isVariant: true,
    html: `<label>Start <input type="time" oninput="take(value); value = kept"></label>`,
    steps: ['Set Start to "2:30 pm"'],
    saved: "14:30",
    call: "dateField.type",
  },
  calendar: {
    html: `<label>Due <input id="due" readonly onclick="draw()"></label>${CALENDAR}<script>
      const picked = (day) => take(day) && (due.value = new Date(day + "T00:00").toDateString())</script>`,
    steps: ['Choose "1 March 2027" for Due', 'The Due field shows "2027-03-01"'],
    saved: "2027-03-01",
    call: "dateField.pick",
  },
  clock: {
    isVariant: true,
    html: `<label>Start <input id="start" readonly onclick="popup.hidden = false"></label>
      <div id="popup" hidden style="${POPUP}" onchange="show()"><input id="hour" aria-label="Hour"><input id="minute" aria-label="Minute">
      <button id="half" onclick="textContent = 'PM'; show()">AM</button></div><script>
      const show = () => take(hour.value + ":" + minute.value + " " + half.textContent) && (start.value = kept);
      onkeydown = ({ key }) => key === "Escape" && (popup.hidden = true)</script>`,
    steps: ['Set Start to "14:30"'],
    saved: "02:30 PM",
    call: "dateField.pick",
  },
  "drop-zone": {
    html: `<div ondragover="return false" style="border:1px dashed;padding:20px"
      ondrop="take(event.dataTransfer.files[0].name) && this.after(kept); return false">Drop files here</div>`,
    steps: ['Upload "note.txt" to "Drop files here"'],
    saved: "note.txt",
    call: "fileField.drop",
  },
  upload: {
    html: `<div><p>Invoice</p><input id="file" type="file" hidden onchange="take(files[0].name) && this.after(kept); value = ''">
      <button onclick="file.click()">Browse</button></div>`,
    steps: ['Upload "note.txt" to the Invoice field'],
    saved: "note.txt",
    call: "fileField.upload",
  },
  "rich-text": {
    html: `<div contenteditable role="textbox" aria-label="Body" onbeforeinput="return take(event.data ?? '')">Old</div>`,
    steps: ['Enter "New words" in the Body field', 'The Body field has the value "New words"'],
    saved: "New words",
    call: "editorField.fill",
  },
  "code-editor": {
    html: `<div style="height:80px;border:1px solid" onclick="keys.focus()"><pre id="code">old()</pre>
      <textarea id="keys" aria-label="Query" style="position:absolute;width:4px;height:4px;opacity:0"
        oninput="take(value) && (code.textContent = kept); value = ''"></textarea></div>`,
    steps: ['Enter "select 1" in the Query field', 'The Query field has the value "select 1"'],
    saved: "select 1",
    call: "editorField.fill",
  },
  "held-drag": {
    html: `<div id="card" style="user-select:none">Ship</div><section id="done" style="height:100px"><h2>Done</h2></section><script>
      let timer, isHeld;
      card.onpointerdown = () => (timer = setTimeout(() => (isHeld = true), 300));
      onpointermove = () => clearTimeout(timer);
      done.onpointerup = () => isHeld && take("Ship") && done.append(card)</script>`,
    steps: ['Drag "Ship" to the "Done" column'],
    saved: "Ship",
    call: "dragging.dragSlowly",
  },
};
