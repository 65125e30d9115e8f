//! An editor gets only what it has said that it can take.

use serde_json::{Value, json};

use super::{GLIDER, Page, soup, strings};
use crate::client::Setup;

fn open(features: Value, name: &str, text: &str) -> Page {
    let capabilities = json!({ "workspace": { "applyEdit": true }, "textDocument": features });
    Page::with(Setup { capabilities, ..Setup::default() }, name, text)
}

fn literals() -> Value {
    json!({ "codeActionKind": { "valueSet": [] } })
}

#[test]
fn without_literals_the_actions_are_plain_commands() {
    let mut page = open(json!({}), "a.rle", GLIDER);
    let actions = page.actions("2bo");
    let advance = "life.advance";
    assert_eq!(strings(&actions, "command"), ["life.open", advance, advance, advance, advance]);
    assert_eq!(actions[1]["title"], "Life: advance 1 generation");
    page.editor.push(advance, &page.uri, actions[1]["arguments"][0].clone()).unwrap();
    assert!(page.text().ends_with("obo$b2o$bo!\n"), "{}", page.text());
}

#[test]
fn a_fix_is_only_preferred_where_that_is_understood() {
    for is_understood in [false, true] {
        let support =
            json!({ "codeActionLiteralSupport": literals(), "isPreferredSupport": is_understood });
        let actions =
            open(json!({ "codeAction": support }), "a.rle", "x = 3, y = 1\n3o\n").actions("3o");
        assert_eq!(actions[0]["kind"], "quickfix");
        assert_eq!(actions[0].get("isPreferred").is_some(), is_understood);
    }
}

#[test]
fn an_edit_is_only_deferred_if_its_data_comes_back() {
    for keeps_data in [false, true] {
        let support = json!({
            "codeActionLiteralSupport": literals(),
            "dataSupport": keeps_data,
            "resolveSupport": { "properties": ["edit"] },
        });
        let actions = open(json!({ "codeAction": support }), "a.rle", &soup(200)).actions("x");
        assert_eq!(actions.as_array().unwrap().iter().any(|it| it["data"].is_object()), keeps_data);
    }
}

#[test]
fn hovers_and_completions_each_have_their_own_format() {
    let features = |hover: Value, completion: Value| {
        let item = json!({ "documentationFormat": completion });
        json!({ "hover": { "contentFormat": hover }, "completion": { "completionItem": item } })
    };
    let documentation = |features| {
        let mut page = open(features, "a.rle", "gli");
        page.ask("completion", json!({ "position": page.at("li") }))[0]["documentation"].take()
    };
    let (markdown, plain) = (json!(["markdown", "plaintext"]), json!(["plaintext", "markdown"]));
    assert_eq!(documentation(features(plain.clone(), markdown.clone()))["kind"], "markdown");
    assert_eq!(documentation(features(markdown.clone(), plain.clone()))["kind"], "plaintext");
    let bare = documentation(features(markdown.clone(), Value::Null));
    assert!(!bare.as_str().unwrap().contains('`'));
    assert!(open(features(plain, markdown), "a.rle", GLIDER).hover("2bo").starts_with("glider"));
}

#[test]
fn kinds_are_those_of_the_first_protocol_unless_more_are_listed() {
    let all = json!({ "valueSet": (1..=25).collect::<Vec<_>>() });
    let listed = json!({ "completion": { "completionItemKind": all }, "documentSymbol": { "symbolKind": all } });
    for (features, expected) in [(json!({}), [14, 12, 12]), (listed, [19, 20, 21])] {
        let mut page = open(features, "a.rle", &format!("{GLIDER}gli"));
        let symbols = page.ask("documentSymbol", json!({}));
        let [rules, patterns] =
            ["B3", "li"].map(|at| page.ask("completion", json!({ "position": page.at(at) })));
        assert_eq!([symbols, rules, patterns].map(|list| list[0]["kind"].clone()), expected);
    }
}
