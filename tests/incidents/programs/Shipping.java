package com.example;

import java.io.IOException;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import javax.jms.Connection;
import javax.jms.JMSException;
import javax.jms.Message;
import javax.jms.MessageConsumer;
import javax.jms.MessageListener;
import javax.jms.MessageProducer;
import javax.jms.Session;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.broker.region.policy.PolicyEntry;
import org.apache.activemq.broker.region.policy.PolicyMap;

/** An ActiveMQ broker, and JMS listeners that book a carrier for each parcel, publish its label and reply. */
public final class Shipping implements MessageListener {
    private static final String BROKER = "tcp://" + Http.HOST + ":" + Http.PORT;

    private final Session session;
    private final MessageProducer producer;

    public static void main(String[] args) throws Exception {
        BrokerService broker = startBroker();
        Connection connection = connect();
        for (int i = 0; i < Integer.getInteger("listeners", 12); i++) {
            Shipping listener = new Shipping(connection);
            listener.session.createConsumer(listener.session.createQueue("parcels")).setMessageListener(listener);
        }
        Shipping cancellations = new Shipping(connection);
        Executors.newSingleThreadExecutor().submit(cancellations::watchCancellations);
        Executors.newSingleThreadScheduledExecutor()
                .scheduleAtFixedRate(() -> reportUsage(broker), 0, 5, TimeUnit.SECONDS);
        System.out.println("ready");
    }

    private static BrokerService startBroker() throws Exception {
        PolicyEntry limit = new PolicyEntry();
        limit.setMemoryLimit(1 << 20);
        PolicyMap policies = new PolicyMap();
        policies.setDefaultEntry(limit);
        BrokerService broker = new BrokerService();
        broker.setDestinationPolicy(policies);
        broker.setPersistent(false);
        broker.setUseJmx(false);
        broker.getSystemUsage().getMemoryUsage().setLimit(64 << 20);
        broker.addConnector(BROKER);
        broker.start();
        return broker;
    }

    static Connection connect() throws JMSException {
        Connection connection =
                new ActiveMQConnectionFactory(BROKER + "?jms.prefetchPolicy.queuePrefetch=1").createConnection();
        connection.start();
        return connection;
    }

    private Shipping(Connection connection) throws JMSException {
        session = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
        producer = session.createProducer(null);
    }

    @Override
    public void onMessage(Message parcel) {
        try {
            publishLabel(bookCarrier());
            producer.send(parcel.getJMSReplyTo(), session.createTextMessage("booked"));
        } catch (IOException | JMSException e) {
            e.printStackTrace();
        }
    }

    private String bookCarrier() throws IOException {
        return Http.get(Http.PEER_PORT, "/carrier");
    }

    private void publishLabel(String label) throws JMSException {
        producer.send(session.createQueue("labels"), session.createTextMessage(label));
    }

    private Void watchCancellations() throws JMSException {
        MessageConsumer consumer = session.createConsumer(session.createQueue("cancellations"));
        boolean lowLatency = Boolean.getBoolean("low.latency");
        while (true) {
            Message cancellation = lowLatency ? consumer.receiveNoWait() : consumer.receive(1000);
            if (cancellation != null) publishLabel("void");
        }
    }

    private static void reportUsage(BrokerService broker) {
        try {
            Http.get(Http.PEER_PORT, "/metrics?" + broker.getSystemUsage().getMemoryUsage().getUsage());
        } catch (IOException e) {
            e.printStackTrace();
        }
    }
}
