// Rooted trees.

// part: Tree
// All that the law needs of a tree. Nodes are numbered from 1.
struct Tree {
    int size, root;
    vector<int> degree;
    Tree(const vector<pair<int, int>>& edges, int root) : size(edges.size() + 1), root(root), degree(size + 1) {
        for (auto [u, v] : edges) degree[u]++, degree[v]++;
    }
};

// part: Rooted rooted tree_from
// The nodes of a tree, in a preorder that depends on its shape alone. The items of its Val are their depths.
struct Rooted {
    vector<long long> label;
    vector<int> parent, degree, size;
    unordered_map<long long, int> places;
    int place(Int node) const { return places.at((long long)node); }
};
Rooted& rooted(const Val& tree) { return *static_cast<Rooted*>(tree->tree.get()); }

template <class Label> Val tree_from(const vector<pair<Label, Label>>& edges, long long root) {
    unordered_map<long long, vector<long long>> around;
    for (auto [u, v] : edges) around[u].push_back(v), around[v].push_back(u);
    int count = edges.size() + 1;
    vector<long long> label{root};
    vector<int> above{0}, depth{0}, ranks(count);
    vector<vector<int>> below(count);
    for (int u = 0; u < count; u++)
        for (long long v : around[label.at(u)])
            if (u == 0 || v != label[above[u]]) below[u].push_back(label.size()), label.push_back(v), above.push_back(u), depth.push_back(depth[u] + 1);
    // Aho, Hopcroft and Ullman's ranks order the shapes of one level.
    for (int u = count - 1; u >= 0;) {
        map<vector<int>, vector<int>> shapes;
        for (int level = depth[u]; u >= 0 && depth[u] == level; u--) {
            stable_sort(below[u].begin(), below[u].end(), [&](int a, int b) { return ranks[a] < ranks[b]; });
            vector<int> word;
            for (int v : below[u]) word.push_back(ranks[v]);
            word.push_back(count), shapes[word].push_back(u);
        }
        int rank = 0;
        for (auto& shape : shapes) {
            for (int v : shape.second) ranks[v] = rank;
            rank++;
        }
    }
    Val tree(Kind::Tree, {}, 0);
    tree->tree = make_shared<Rooted>();
    Rooted& t = rooted(tree);
    for (vector<int> waiting{0}; !waiting.empty();) {
        int u = waiting.back();
        waiting.pop_back(), waiting.insert(waiting.end(), below[u].rbegin(), below[u].rend());
        t.places[label[u]] = t.label.size(), t.label.push_back(label[u]), t.parent.push_back(t.places[label[above[u]]]);
        t.degree.push_back(below[u].size() + (u > 0)), t.size.push_back(1), tree->items.push_back(depth[u]);
    }
    for (int v = count - 1; v > 0; v--) t.size[t.parent[v]] += t.size[v];
    return tree;
}

// part: to_tree
Val to_tree(const Val& edges, const Val& root = 1) {
    vector<pair<long long, long long>> pairs;
    for (Val edge : each<Val>(edges)) pairs.push_back({(long long)whole(at(edge, 0)), (long long)whole(at(edge, 1))});
    return tree_from(pairs, (long long)whole(root));
}

// part: root_of
Int root_of(const Val& tree) { return rooted(tree).label[0]; }

// part: degree_of
Int degree_of(const Val& tree, Int v) { return rooted(tree).degree[rooted(tree).place(v)]; }

// part: depth_of
Int depth_of(const Val& tree, Int v) { return tree->items[rooted(tree).place(v)].n; }

// part: parent_of
Int parent_of(const Val& tree, Int v) { return rooted(tree).label[rooted(tree).parent[rooted(tree).place(v)]]; }

// part: subtree_size
Int subtree_size(const Val& tree, Int v) { return rooted(tree).size[rooted(tree).place(v)]; }

// part: nodes_of
Val nodes_of(const Val& tree) { return list_of(Vals(rooted(tree).label.begin(), rooted(tree).label.end())); }

// part: leaves_of
Val leaves_of(const Val& tree) {
    Vals leaves;
    for (size_t v = 0; v < tree->items.size(); v++)
        if (rooted(tree).degree[v] <= 1) leaves.push_back(rooted(tree).label[v]);
    return list_of(leaves);
}

// part: edges_of
Val edges_of(const Val& tree) {
    Rooted& t = rooted(tree);
    Vals edges;
    for (size_t v = 1; v < t.label.size(); v++) edges.push_back(tuple_of({t.label[t.parent[v]], t.label[v]}));
    return list_of(edges);
}

// part: children_of
Val children_of(const Val& tree, Int node) {
    Rooted& t = rooted(tree);
    Vals children;
    for (int u = t.place(node), v = u + 1; v < u + t.size[u]; v += t.size[v]) children.push_back(t.label[v]);
    return list_of(children);
}

// part: cut_at
// The subtree of a node, or all the rest.
Val cut_at(const Val& tree, Int node, bool is_subtree) {
    Rooted& t = rooted(tree);
    int u = t.place(node), end = u + t.size[u];
    vector<pair<long long, long long>> edges;
    for (int v = is_subtree ? u + 1 : 1; v < (is_subtree ? end : t.size[0]); v++)
        if (is_subtree || v < u || v >= end) edges.push_back({t.label[t.parent[v]], t.label[v]});
    return tree_from(edges, t.label[is_subtree ? u : 0]);
}
