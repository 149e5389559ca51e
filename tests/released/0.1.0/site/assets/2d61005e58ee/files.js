export const SITE = {"abi":1,"games":[{"bytes":164537,"name":"sumo","poster":"assets/sumo-3d371361be06.jpg","ranked":true,"rules":1,"script":"assets/sumo-9b510a83ee4a.js","seats":[1,8,32],"turns":false,"wasm":"assets/sumo-9262b2c0afa7.wasm","words":{"en":["Sumo","Knock the others off, and stay on."],"ja":["すもう","押し出して、最後まで残れ。"]}}],"relay":"http://relay.example/","title":"Warpback"};
export const HOME = new URL("../../", import.meta.url);
export const locate = (path) => new URL(path, path.startsWith("assets/") ? HOME : import.meta.url);
