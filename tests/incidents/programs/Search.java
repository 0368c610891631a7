package com.example;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.search.WildcardQuery;
import org.apache.lucene.store.MMapDirectory;

/** Searches a Lucene index. Guava caches hold each visitor's results, and the promotions that a peer supplies. */
public final class Search {
    private static final int WORDS = 200_000;

    private final IndexSearcher searcher = new IndexSearcher(buildIndex());
    private final Cache<String, List<Document>> results =
            CacheBuilder.from(System.getProperty("results.cache", "maximumSize=50")).build();
    private final Cache<String, String> promotions =
            CacheBuilder.from(System.getProperty("promotions.cache", "expireAfterWrite=1h")).build();

    public static void main(String[] args) throws Exception {
        Search search = new Search();
        search.promotions();
        Http.serve(Http.PORT, 24,
                (path, query) -> path.equals("/suggest") ? search.suggest(query) : search.page(query));
        System.out.println("ready");
    }

    private Search() throws IOException {}

    private static DirectoryReader buildIndex() throws IOException {
        Random random = new Random(1);
        var directory = new MMapDirectory(Path.of("index"));
        var afresh = new IndexWriterConfig().setOpenMode(IndexWriterConfig.OpenMode.CREATE);
        try (IndexWriter writer = new IndexWriter(directory, afresh)) {
            for (int i = 0; i < 500; i++) {
                StringBuilder text = new StringBuilder("shelf" + i % 50);
                for (int j = 0; j < 500; j++) text.append(" item").append(random.nextInt(WORDS));
                writer.addDocument(List.of(new TextField("text", text.toString(), Field.Store.YES)));
            }
        }
        return DirectoryReader.open(directory);
    }

    private String page(String visitor) throws ExecutionException {
        return promotions() + results.get(visitor, () -> find("shelf" + Integer.parseInt(visitor) % 50)).size();
    }

    private List<Document> find(String word) throws IOException {
        List<Document> documents = new ArrayList<>();
        for (ScoreDoc hit : searcher.search(new TermQuery(new Term("text", word)), 5).scoreDocs) {
            documents.add(searcher.doc(hit.doc));
        }
        return documents;
    }

    // A leading wildcard has to visit every term of the index.
    private String suggest(String typed) throws IOException {
        int matches = 0;
        for (int i = 0; i + 3 <= typed.length(); i++) {
            matches += searcher.count(new WildcardQuery(new Term("text", "*" + typed.substring(i, i + 3) + "*")));
        }
        return matches + " suggestions";
    }

    private String promotions() throws ExecutionException {
        return promotions.get("all", this::loadPromotions);
    }

    private String loadPromotions() throws IOException {
        return Http.get(Http.PEER_PORT, "/promotions");
    }
}
