//! HTTP on loopback: who may ask, and for what.

use std::{
    io::{self, Read},
    net::{Ipv4Addr, SocketAddr, TcpListener},
    sync::Arc,
};

use anyhow::{Context, Result};
use oxhttp::{
    Server,
    model::{Body, Method, Request, Response, StatusCode, header},
};
use serde_json::{Value, json};

use super::Analyst;

/// A browser keeps the page's game by its port, so one port is preferred.
const USUAL_PORT: u16 = 2048;
/// In MiB.
pub const LARGEST_UPLOAD: u64 = 32;

/// Starts to serve, on other threads, and returns where.
pub fn listen(analyst: Arc<Analyst>, port: Option<u16>) -> Result<SocketAddr> {
    // The server cannot tell which port it was given, so a free one is found first.
    let free = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port))?.local_addr();
    let address = match port {
        Some(port) => free(port)
            .with_context(|| format!("cannot listen on port {port}; give another with --port"))?,
        None => free(USUAL_PORT).or_else(|_: io::Error| free(0))?,
    };
    let page = analyst.page();
    Server::new(move |request| respond(&analyst, &page, address.port(), request))
        .bind(address)
        .spawn()
        .with_context(|| format!("cannot listen on {address}"))?;
    Ok(address)
}

/// A foreign host is a site whose name has been pointed here, and a foreign origin is another page.
fn is_ours(request: &Request<Body>, port: u16) -> bool {
    let suffix = if port == 80 {
        String::new()
    } else {
        format!(":{port}")
    };
    let names_us = |text: &[u8], scheme: &str| {
        let is = |host| text == format!("{scheme}{host}{suffix}").as_bytes();
        ["127.0.0.1", "localhost"].into_iter().any(is)
    };
    let header = |name| request.headers().get(name).map(|value| value.as_bytes());
    header(header::HOST).is_some_and(|host| names_us(host, ""))
        && header(header::ORIGIN).is_none_or(|origin| names_us(origin, "http://"))
}

fn respond(
    analyst: &Analyst,
    page: &str,
    port: u16,
    request: &mut Request<Body>,
) -> Response<Body> {
    let (path, is_post) = (
        request.uri().path().to_owned(),
        request.method() == Method::POST,
    );
    if !is_ours(request, port) {
        return refusal(StatusCode::FORBIDDEN, "only the board's own page may ask");
    } else if path == "/" && !is_post {
        return reply(StatusCode::OK, "text/html; charset=utf-8", page.into());
    }
    let mut body = Vec::new();
    let read = request
        .body_mut()
        .take((LARGEST_UPLOAD << 20) + 1)
        .read_to_end(&mut body);
    if body.len() as u64 > LARGEST_UPLOAD << 20 {
        let cause =
            format!("it is over {LARGEST_UPLOAD} MiB; `tilefish review` reads files of any size");
        return refusal(StatusCode::PAYLOAD_TOO_LARGE, &cause);
    }
    let words = Vec::from_iter(path.split('/').skip(1));
    let answer: Result<Value> = match (read, is_post, &words[..]) {
        (Err(error), ..) => Err(error.into()),
        (_, true, ["hint"]) => analyst.hint(&body),
        (_, true, ["odds"]) => analyst.odds(&body),
        (_, true, ["play"]) => analyst.play(&body),
        (_, true, ["paste"]) => analyst.paste(&body),
        (_, true, ["open"]) => analyst.open(&body, None),
        (_, true, ["open", number]) if let Ok(number) = number.parse() => {
            analyst.open(&body, Some(number))
        }
        _ => return refusal(StatusCode::NOT_FOUND, "there is no such request"),
    };
    match answer {
        Ok(answer) => reply(StatusCode::OK, "application/json", answer.to_string()),
        Err(error) => refusal(StatusCode::BAD_REQUEST, &format!("{error:#}")),
    }
}

fn refusal(status: StatusCode, cause: &str) -> Response<Body> {
    reply(
        status,
        "application/json",
        json!({ "error": cause }).to_string(),
    )
}

fn reply(status: StatusCode, kind: &'static str, text: String) -> Response<Body> {
    Response::builder()
        .status(status)
        .header(header::CONTENT_TYPE, kind)
        .header(header::CACHE_CONTROL, "no-store")
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .header(header::X_FRAME_OPTIONS, "DENY")
        .body(text.into())
        .expect("the headers are valid")
}
