import amqp from "amqplib";

const EXCHANGE = "shop";

export enum Events {
  OrderPlaced = "order.placed",
}

const connection = await amqp.connect(process.env.BROKER_URL!);
const channel = await connection.createChannel();
await channel.assertExchange(EXCHANGE, "topic");

export async function announce(event: Events, payload: object): Promise<void> {
  channel.publish(EXCHANGE, event, Buffer.from(JSON.stringify(payload)));
}
