//! `resolve lsp`: a language server over standard input and output.

mod documents;
mod positions;
mod project;
mod rename;
mod requests;

use std::panic::{AssertUnwindSafe, catch_unwind};

use documents::Documents;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
pub use project::{Configure, Setup};
use serde_json::{Value as Json, json};

use crate::language::LoadError;
use crate::project::Config;

/// Serves until the editor leaves, and says whether it first asked for a shutdown. `log` takes what the user should know.
/// `config` holds until `configure` has given that of the editor's folder.
pub fn serve(config: Config, configure: Option<Configure>, log: fn(&str)) -> Result<bool, LoadError> {
    let mut documents = Documents::new(config, configure, log)?;
    let (connection, threads) = Connection::stdio();
    let capabilities = json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": { "openClose": true, "change": 2, "save": true },
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "documentSymbolProvider": true,
        "hoverProvider": true,
        "completionProvider": {},
        "renameProvider": { "prepareProvider": true },
    });
    let (id, client) = connection.initialize_start().map_err(|error| error.to_string())?;
    let greeting = json!({ "capabilities": capabilities, "serverInfo": { "name": "resolve", "version": env!("CARGO_PKG_VERSION") } });
    connection.initialize_finish(id, greeting).map_err(|error| error.to_string())?;
    documents.root =
        client["rootUri"].as_str().or(client["workspaceFolders"][0]["uri"].as_str()).map(positions::path_of);
    documents.enter_project();

    let send = |message: Message| {
        connection.sender.send(message).map_err(|_| "the editor has closed the connection".to_string())
    };
    let publish = |documents: &mut Documents| -> Result<bool, String> {
        let batch = catch_unwind(AssertUnwindSafe(|| documents.next_diagnostics())).unwrap_or(Some(Vec::new()));
        let is_more = batch.is_some();
        batch.into_iter().flatten().try_for_each(|parameters| {
            send(Notification::new("textDocument/publishDiagnostics".into(), parameters).into())
        })?;
        Ok(is_more)
    };
    let mut is_shut_down = false;
    loop {
        // While edits are still arriving, the text that they replace is not worth checking.
        while connection.receiver.is_empty() && !is_shut_down && publish(&mut documents)? {}
        match connection.receiver.recv() {
            Ok(Message::Request(request)) => {
                while !is_shut_down && publish(&mut documents)? {}
                is_shut_down |= request.method == "shutdown";
                send(respond(&mut documents, request).into())?;
            }
            Ok(Message::Notification(Notification { method, params })) if method != "exit" => {
                documents.notice(&method, &params)
            }
            Ok(Message::Response(_)) => {}
            _ => break,
        }
    }
    drop(connection);
    threads.join().map_err(|error| format!("cannot read from the editor: {error}"))?;
    Ok(is_shut_down)
}

fn respond(documents: &mut Documents, Request { id, method, params }: Request) -> Response {
    let handler: fn(&mut Documents, &Json) -> Result<Option<Json>, String> = match method.as_str() {
        "shutdown" => |_, _| Ok(None),
        "textDocument/definition" => |documents, parameters| Ok(requests::definition(documents, parameters)),
        "textDocument/references" => |documents, parameters| Ok(requests::references(documents, parameters)),
        "textDocument/documentHighlight" => |documents, parameters| Ok(requests::highlights(documents, parameters)),
        "textDocument/documentSymbol" => |documents, parameters| Ok(requests::outline(documents, parameters)),
        "textDocument/hover" => |documents, parameters| Ok(requests::hover(documents, parameters)),
        "textDocument/completion" => |documents, parameters| Ok(requests::completion(documents, parameters)),
        "textDocument/prepareRename" => rename::prepare,
        "textDocument/rename" => rename::perform,
        _ => return Response::new_err(id, ErrorCode::MethodNotFound as i32, format!("`{method}` is not supported")),
    };
    match catch_unwind(AssertUnwindSafe(|| handler(documents, &params))) {
        Ok(Ok(result)) => Response::new_ok(id, result),
        Ok(Err(reason)) => Response::new_err(id, ErrorCode::RequestFailed as i32, reason),
        Err(_) => Response::new_err(
            id,
            ErrorCode::InternalError as i32,
            "resolve failed on this request; this is a bug".into(),
        ),
    }
}
