use shadewright_flow::{DepthFirst, Dominators, Graph};

/// Dominance by its definition: `node` cannot be reached once `dominator` is gone.
fn dominates(nodes: usize, edges: &[(u32, u32)], dominator: u32, node: u32) -> bool {
    let rest: Vec<_> = edges.iter().copied().filter(|&(from, _)| from != dominator).collect();
    let reaches = |edges| DepthFirst::new(&Graph::from_edges(nodes, edges), 0).reaches(node);
    dominator == node || (reaches(edges) && !reaches(&rest))
}

#[test]
fn random_graphs_agree_with_the_definition() {
    let mut state = 1u64;
    let mut random = |below: u32| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as u32 % below
    };
    let mut dominators = Dominators::default();
    for _ in 0..400 {
        let nodes = 1 + random(14);
        let edges: Vec<_> = (0..random(30)).map(|_| (random(nodes), random(nodes))).collect();
        dominators.compute(&Graph::from_edges(nodes as usize, &edges), 0);
        for (a, b) in (0..nodes).flat_map(|a| (0..nodes).map(move |b| (a, b))) {
            assert_eq!(dominators.dominates(a, b), dominates(nodes as usize, &edges, a, b), "{a} {b} in {edges:?}");
        }
    }
}

#[test]
fn a_very_deep_graph_needs_no_stack() {
    let mut chain = Graph::default();
    (1..200_000).for_each(|next| chain.push([next, 1]));
    chain.push([]);
    let dominators = Dominators::new(&chain, 0);
    assert_eq!(dominators.depth(199_999), 199_999);
    assert!(dominators.walk().is_back_edge(7, 1) && !dominators.walk().is_back_edge(1, 2));
}

#[test]
fn post_dominators_reach_a_loop_that_never_ends() {
    let post = Dominators::post(&Graph::from_edges(4, &[(0, 1), (0, 2), (2, 3), (3, 2)]));
    assert_eq!([0, 1, 2, 3].map(|node| post.parent(node)), [Some(4), Some(4), Some(3), Some(4)]);
}
