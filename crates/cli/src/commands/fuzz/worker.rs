//! Our own compilers and optimiser, and the Vulkan driver, in processes that can be stopped. Each takes one request
//! after another, since loading a driver costs more than running a variant.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::{Mutex, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use shadewright::glsl::Stage;
use shadewright::run::Vulkan;
use shadewright_fuzz::{Language, Own, Setup, Target, Text};

use crate::child::{self, Verdict};
use crate::{Outcome, files, interrupts, status};

/// A word that says what the message is, then its contents.
type Message = Vec<Vec<u8>>;

/// Starts a failure that hung or ended a worker.
pub const LOST: &str = "the process was lost";

/// A message starts with a zero byte, so that it can be told from what a driver prints.
fn encode(kind: &str, parts: &[&[u8]]) -> Vec<u8> {
    let mut bytes = vec![0];
    bytes.extend((parts.len() as u64 + 1).to_le_bytes());
    for part in [&kind.as_bytes()].into_iter().chain(parts) {
        bytes.extend((part.len() as u64).to_le_bytes());
        bytes.extend_from_slice(part);
    }
    bytes
}

fn decode(input: &mut impl BufRead) -> io::Result<Message> {
    fn count(input: &mut impl Read) -> io::Result<u64> {
        let mut bytes = [0; 8];
        input.read_exact(&mut bytes).map(|()| u64::from_le_bytes(bytes))
    }
    input.skip_until(0)?;
    let part = |input: &mut _| {
        let (size, mut part) = (count(input)?, Vec::new());
        let is_whole = Read::take(input, size).read_to_end(&mut part)? as u64 == size;
        is_whole.then_some(part).ok_or(io::ErrorKind::UnexpectedEof.into())
    };
    (0..count(input)?).map(|_| part(&mut *input)).collect()
}

struct Worker {
    process: Child,
    requests: ChildStdin,
    replies: mpsc::Receiver<Message>,
    errors: File,
}

impl Worker {
    fn start() -> io::Result<Worker> {
        let (errors, mut command) = (tempfile::tempfile()?, Command::new(std::env::current_exe()?));
        command.args(["fuzz", "--worker"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors.try_clone()?);
        let mut process = command.spawn()?;
        let (requests, output) = process.stdin.take().zip(process.stdout.take()).expect("both are piped");
        let (mut output, (sender, replies)) = (BufReader::with_capacity(1 << 16, output), mpsc::channel());
        let worker = Worker { process, requests, replies, errors };
        let forward = move || std::iter::from_fn(|| decode(&mut output).ok()).try_for_each(|reply| sender.send(reply));
        std::thread::Builder::new().spawn(forward).map(|_| worker)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// The workers that are idle. One that has failed is not used again.
#[derive(Default)]
pub struct Pool {
    idle: Mutex<Vec<Worker>>,
}

impl Pool {
    fn ask(&self, kind: &str, parts: &[&[u8]], limit: Duration) -> Result<Verdict<Message>> {
        let idle = || self.idle.lock().expect("nothing panics while it holds the lock");
        // A busy worker is killed before we end. An idle one ends by itself, when its requests do.
        let _deferral = interrupts::defer();
        let worker = idle().pop();
        let mut worker = worker.map_or_else(Worker::start, Ok).context("cannot start a process")?;
        let start = Instant::now();
        // A worker that has ended shows as such in the lack of a reply.
        _ = worker.requests.write_all(&encode(kind, parts));
        let receive =
            |span| Some(worker.replies.recv_timeout(span)).filter(|it| *it != Err(mpsc::RecvTimeoutError::Timeout));
        let mut reply = match child::wait(limit, receive) {
            Some(Err(_)) => {
                let ending = worker.process.wait()?;
                return Ok(Err(format!("{LOST}: {}", child::last_words(&mut worker.errors, ending)?)));
            }
            Some(Ok(reply)) if start.elapsed() < limit => reply.into_iter(),
            _ => return Ok(Err(format!("{LOST}: it did not end within {limit:?}"))),
        };
        let (kind, contents) = (reply.next().unwrap_or_default(), reply.collect::<Message>());
        let text = || String::from_utf8_lossy(&contents.concat()).into_owned();
        match &kind[..] {
            b"done" => idle().push(worker),
            b"failed" => return Ok(Err(text())),
            _ => bail!(text()),
        }
        Ok(Ok(contents))
    }

    fn ask_for_module(&self, kind: &str, input: &[u8], limit: Duration) -> Result<Verdict<Vec<u32>>> {
        Ok(self.ask(kind, &[input], limit)?.map(|mut reply| words(&reply.pop().unwrap_or_default())))
    }

    pub fn compile(&self, text: &Text, limit: Duration) -> Result<Verdict<Vec<u32>>> {
        self.ask_for_module(&format!(".{}", text.language.extension()), text.source.as_bytes(), limit)
    }

    pub fn optimize(&self, words: &[u32], limit: Duration) -> Result<Verdict<Vec<u32>>> {
        self.ask_for_module("optimize", bytemuck::cast_slice(words), limit)
    }

    /// The bytes of each resource afterwards.
    pub fn run_on_vulkan(&self, words: &[u32], setup: &Setup, limit: Duration) -> Result<Verdict<Message>> {
        let setup = setup.to_parts();
        let parts: Vec<_> = [bytemuck::cast_slice(words)].into_iter().chain(setup.iter().map(Vec::as_slice)).collect();
        self.ask("run", &parts, limit)
    }
}

fn words(bytes: &[u8]) -> Vec<u32> {
    bytemuck::pod_collect_to_vec(bytes)
}

fn answer(request: Message, vulkan: &mut Option<Vulkan>) -> Result<Verdict<Message>> {
    let mut parts = request.into_iter();
    let [kind, input] = [(); 2].map(|()| parts.next().unwrap_or_default());
    let module = match str::from_utf8(&kind)? {
        "run" => {
            let setup = Setup::from_parts(parts).ok_or(anyhow!("the request is damaged"))?;
            let device = match vulkan {
                Some(device) => device,
                None => vulkan.insert(Vulkan::new()?.with_timeout(Duration::MAX)),
            };
            let results = setup.run(device, &words(&input)).map_err(|error| error.to_string());
            return Ok(results.map(|(resources, _)| resources.into_iter().map(|resource| resource.bytes).collect()));
        }
        "optimize" => Own.optimize(&words(&input)),
        name => {
            let language = Stage::from_file_name(name).map_or(Language::Wgsl, Language::Glsl);
            Own.compile(&Text { language, source: String::from_utf8(input)? })
        }
    };
    Ok(module.map(|words| vec![bytemuck::cast_slice(&words).into()]))
}

/// Answers requests until there are no more.
pub fn serve() -> Outcome {
    std::panic::set_hook(Box::new(|panic| {
        _ = files::print(encode("failed", &[b"panic: ", panic.payload_as_str().unwrap_or("").as_bytes()]));
    }));
    let (mut input, mut vulkan) = (BufReader::with_capacity(1 << 16, io::stdin()), None);
    while let Ok(request) = decode(&mut input) {
        files::print(match answer(request, &mut vulkan) {
            Ok(Ok(parts)) => encode("done", &parts.iter().map(Vec::as_slice).collect::<Vec<_>>()),
            Ok(Err(message)) => encode("failed", &[message.as_bytes()]),
            Err(error) => encode("trouble", &[format!("{error:#}").as_bytes()]),
        })?;
    }
    Ok(status(true))
}
