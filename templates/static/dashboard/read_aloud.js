// Fills a file input from the microphone, and plays what is chosen before it is saved.
for (const input of document.querySelectorAll("form input[type=file]")) {
  input.accept = "audio/*";
  const player = Object.assign(document.createElement("audio"), { controls: true, hidden: true });
  const button = Object.assign(document.createElement("button"), { type: "button", className: "chip", textContent: "Record" });
  const row = Object.assign(document.createElement("div"), { className: "row" });
  row.append(button, player);
  input.after(row);
  button.hidden = !(navigator.mediaDevices && window.MediaRecorder);
  const show = () => Object.assign(player, { hidden: !input.files[0], src: input.files[0] ? URL.createObjectURL(input.files[0]) : "" });
  input.addEventListener("change", show);

  let recorder;
  button.onclick = async () => {
    if (recorder?.state === "recording") return recorder.stop();
    const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch(() => null);
    if (!stream) return (button.textContent = "No microphone. Choose a file, or try again");
    recorder = new MediaRecorder(stream);
    recorder.ondataavailable = ({ data }) => {
      for (const track of stream.getTracks()) track.stop();
      const chosen = new DataTransfer();
      chosen.items.add(new File([data], "recording", { type: data.type }));
      input.files = chosen.files;
      button.textContent = "Record again";
      show();
    };
    recorder.start();
    button.textContent = "Stop";
  };
  input.form.addEventListener("submit", (event) => recorder?.state === "recording" && (event.preventDefault(), recorder.stop()));
}
