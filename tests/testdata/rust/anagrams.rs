use std::collections::{BTreeMap, HashMap, HashSet};

fn main() {
    let text = "listen silent enlist google gogole inlets cat act tac dog god odd listen";
    let mut groups: HashMap<Vec<char>, HashSet<&str>> = HashMap::new();
    for word in text.split_whitespace() {
        let mut key: Vec<char> = word.chars().collect();
        key.sort_unstable();
        groups.entry(key).or_default().insert(word);
    }
    let mut sorted = BTreeMap::new();
    for (key, words) in groups {
        let mut words: Vec<_> = words.into_iter().collect();
        words.sort();
        sorted.insert(key.into_iter().collect::<String>(), words);
    }
    println!("{:?}", sorted);
}
