package com.example;

import com.mchange.v2.c3p0.ComboPooledDataSource;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Adds up a customer's invoices, which it reads from a Derby server through c3p0, and has a peer stamp the sum. */
public final class Billing {
    private static final int CUSTOMERS = 50;
    private static final int INVOICES_EACH = 120;

    private final ComboPooledDataSource pool = new ComboPooledDataSource();
    private final boolean lazy = Boolean.getBoolean("lazy.loading");
    private final boolean gapless = Boolean.getBoolean("gapless.numbers");
    private long lastNumber;

    public static void main(String[] args) throws Exception {
        Billing billing = new Billing();
        Http.serve(Http.PORT, 24, (path, query) -> billing.statement(Integer.parseInt(query) % CUSTOMERS));
        System.out.println("ready");
    }

    private Billing() throws Exception {
        pool.setDriverClass("org.apache.derby.jdbc.ClientDriver");
        pool.setJdbcUrl("jdbc:derby://" + Http.HOST + ":" + Http.DATABASE_PORT + "/memory:billing;create=true");
        pool.setMinPoolSize(12);
        pool.setMaxPoolSize(24);
        pool.setMaxStatementsPerConnection(8);
        try (Connection connection = pool.getConnection(); Statement schema = connection.createStatement()) {
            schema.execute("CREATE TABLE invoice (id INT PRIMARY KEY, customer INT, cents INT)");
            schema.execute("CREATE INDEX by_customer ON invoice (customer)");
            try (PreparedStatement insert = connection.prepareStatement("INSERT INTO invoice VALUES (?, ?, 995)")) {
                for (int id = 0; id < CUSTOMERS * INVOICES_EACH; id++) {
                    insert.setInt(1, id);
                    insert.setInt(2, id % CUSTOMERS);
                    insert.addBatch();
                }
                insert.executeBatch();
            }
        }
    }

    private String statement(int customer) throws IOException, SQLException {
        int cents = amounts(customer).stream().mapToInt(Integer::intValue).sum();
        return gapless ? stampInOrder(cents) : stamp(cents);
    }

    private List<Integer> amounts(int customer) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            if (!lazy) return select(connection, "SELECT cents FROM invoice WHERE customer = ?", customer);
            List<Integer> amounts = new ArrayList<>();
            for (int id : select(connection, "SELECT id FROM invoice WHERE customer = ?", customer)) {
                amounts.add(amountOf(connection, id));
            }
            return amounts;
        }
    }

    private int amountOf(Connection connection, int invoice) throws SQLException {
        return select(connection, "SELECT cents FROM invoice WHERE id = ?", invoice).get(0);
    }

    private synchronized String stampInOrder(int cents) throws IOException {
        return stamp(cents) + ++lastNumber;
    }

    private String stamp(int cents) throws IOException {
        return Http.get(Http.PEER_PORT, "/stamp?" + cents);
    }

    private static List<Integer> select(Connection connection, String sql, int key) throws SQLException {
        try (PreparedStatement query = connection.prepareStatement(sql)) {
            query.setInt(1, key);
            try (ResultSet rows = query.executeQuery()) {
                List<Integer> values = new ArrayList<>();
                while (rows.next()) values.add(rows.getInt(1));
                return values;
            }
        }
    }
}
